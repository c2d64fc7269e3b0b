"""The sizes past which input is refused. docs/data.md states them."""

MAX_CONTEXT = 1_000_000  # characters, of a context or a question
MAX_ID = 1_000  # characters
MAX_LINE = 25_000_000  # characters in a line of JSON Lines or CSV; MRQA lines also list their tokens
MAX_WHOLE = 1_000_000_000  # bytes, after unpacking, of a file that cannot be streamed
MAX_TITLE_ROWS = 50  # rows that are searched for the header of a table
