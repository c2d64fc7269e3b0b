"""The sizes past which input is refused. docs/data.md states them."""

MAX_CONTEXT = 1_000_000  # characters, of a context or a question
MAX_ID = 1_000  # characters
MAX_LINE = 25_000_000  # characters in a line of JSON Lines or CSV; MRQA lines also list their tokens
MAX_WHOLE = 1_000_000_000  # bytes, after unpacking, of a file that cannot be streamed
MAX_TITLE_ROWS = 50  # rows that are searched for the header of a table
MAX_USER_COLUMNS = 50  # of the user's own, that travel with a question
MAX_USER_VALUE = 500  # characters in such a column; a longer value is not kept
