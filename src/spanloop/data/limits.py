"""The sizes past which input is refused. docs/data.md states them."""

MAX_CONTEXT = 1_000_000  # characters, of a context or a question
MAX_ID = 1_000  # characters
MAX_LINE = 25_000_000  # characters in a line of JSON Lines or CSV; MRQA lines also list their tokens
MAX_WHOLE = 1_000_000_000  # bytes, after unpacking, of a file that cannot be streamed
MAX_TITLE_ROWS = 50  # rows that are searched for the header of a table
MAX_USER_COLUMNS = 50  # of the user's own, that travel with a question
MAX_USER_VALUE = 500  # characters in such a column; a longer value is not kept
MAX_APART = 10_000  # questions between two rows that are to be merged,
MAX_APART_TEXT = 25_000_000  # and characters in their contexts
MAX_DOCUMENT = 200_000_000  # bytes of a document's file, and of a DOCX file after unpacking
MAX_PAGES = 5_000  # of a PDF
MAX_QUESTIONS = 1_000  # that are put to every document
MAX_NAME = 100  # characters in the name of such a question
