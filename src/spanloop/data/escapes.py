"""Keeping a CSV file's text as it is when a spreadsheet opens and saves it."""

import re
from collections.abc import Iterable, Iterator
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


def escape(header: list[str], body: Iterable[list[Any]]) -> Iterator[list[Any]]:
    """Give all the rows to write, the header first. The body is gone through twice."""
    at = header.index("id") if "id" in header else None
    copies_id = has_formulas = False
    for row in body:
        copies_id = copies_id or (at is not None and _would_be_retyped(row[at]))
        has_formulas = has_formulas or any(map(_is_formula, row))
    names = [f"'{name}" if _is_formula(name) else name for name in header]
    yield [*names, *([ID_COPY] if copies_id else []), *([ESCAPED] if has_formulas else [])]
    for row in body:
        cells = [f"'{value}" if _is_formula(value) else value for value in row]
        if copies_id and at is not None:
            cells.append(f"{ID_PREFIX}{row[at]}" if row[at] else "")
        if has_formulas:
            cells.append("yes" if any(map(_is_formula, row)) else "")
        yield cells


def _would_be_retyped(name: Any) -> bool:
    return isinstance(name, str) and bool(RETYPED.fullmatch(name)) and not PLAIN_NUMBER.fullmatch(name)


def _is_formula(value: Any) -> bool:
    return isinstance(value, str) and FORMULA.match(value) is not None


def unescape(cells: dict[str, Any]) -> None:
    if cells.pop(ESCAPED, None):
        marked = [name for name, v in cells.items() if str(v).startswith("'") and FORMULA.match(v)]
        cells.update({name: cells[name][1:] for name in marked})
    if str(cells.get(ID_COPY)).startswith(ID_PREFIX):
        cells["id"] = cells.pop(ID_COPY).removeprefix(ID_PREFIX)
