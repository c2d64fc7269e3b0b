"""Keeping a CSV file's text as it is when a spreadsheet opens and saves it."""

import re
from typing import Any

# A spreadsheet runs such a cell as a formula unless an apostrophe comes first. Rows where we added one say
# so in a column, because in other files a leading apostrophe is part of the text.
FORMULA = re.compile(r"'*\s*[=+\-@]")
ESCAPED = "escaped"

# It turns ids such as 007, 1e3, 3-4, MAR1 and those of twelve digits or more into other numbers or dates.
# Programs need the id as it is, so a column of its own holds a copy that survives.
RETYPED = re.compile(r"(?i)([-+\d\s.,:/%$e]|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|true|false)+")
PLAIN_NUMBER = re.compile(r"0|[1-9]\d{0,10}")
ID_COPY, ID_PREFIX = "id_copy", "id:"


def escape(header: list[str], body: list[list[Any]]) -> list[list[Any]]:
    """All the rows to write, for a table whose first column is the id."""
    if any(RETYPED.fullmatch(row[0]) and not PLAIN_NUMBER.fullmatch(row[0]) for row in body):
        header, body = [*header, ID_COPY], [[*row, ID_PREFIX + row[0]] for row in body]
    escaped = [[f"'{v}" if isinstance(v, str) and FORMULA.match(v) else v for v in row] for row in body]
    if escaped != body:
        header = [*header, ESCAPED]
        escaped = [[*new, "yes" if new != old else ""] for new, old in zip(escaped, body, strict=True)]
    return [header, *escaped]


def unescape(cells: dict[str, Any]) -> None:
    if cells.pop(ESCAPED, None):
        marked = [name for name, v in cells.items() if str(v).startswith("'") and FORMULA.match(v)]
        cells.update({name: cells[name][1:] for name in marked})
    if str(cells.get(ID_COPY)).startswith(ID_PREFIX):
        cells["id"] = cells.pop(ID_COPY).removeprefix(ID_PREFIX)
