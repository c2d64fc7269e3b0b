"""Keeping a CSV file's text as it is when a spreadsheet opens and saves it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

# A spreadsheet runs such a cell as a formula unless an apostrophe comes first. Rows where we added one say
# so in a column, because in other files a leading apostrophe is part of the text.
FORMULA = re.compile(r"'*\s*[=+\-@]")
NUMBER = re.compile(r"[-+][0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?%?")
ESCAPED = "escaped"

# It turns ids such as 007, 1e3, 3-4, MAR1 and those of twelve digits or more into other numbers or dates.
# Programs need the id as it is, so a column of its own holds a copy that survives.
RETYPED = re.compile(r"(?i)([-+\d\s.,:/%$e]|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|true|false)+")
PLAIN_NUMBER = re.compile(r"0|[1-9]\d{0,10}")
ID_COPY, ID_PREFIX = "id_copy", "id:"


def escape(header: list[str], body: Iterable[list[Any]]) -> Iterator[list[Any]]:
    """Give all the rows to write, the header first. The body is gone through twice."""
    at = header.index("id") if "id" in header else None
    # A number such as -5 runs nothing. Only the texts that we read back must keep their exact spelling.
    are_ours = [name in ("id", "question", "context", "answer") for name in header]

    def escaped(row: list[Any]) -> list[Any]:
        return [
            f"'{v}" if _is_formula(v) and (ours or not NUMBER.fullmatch(v)) else v
            for v, ours in zip(row, are_ours, strict=True)
        ]

    copies_id = has_formulas = False
    for row in body:
        copies_id = copies_id or (at is not None and _would_be_retyped(row[at]))
        has_formulas = has_formulas or escaped(row) != row
    yield [*escaped(header), *([ID_COPY] if copies_id else []), *([ESCAPED] if has_formulas else [])]
    for row in body:
        cells = escaped(row)
        mark = "yes" if cells != row else ""
        if copies_id and at is not None:
            cells.append(f"{ID_PREFIX}{row[at]}" if row[at] else "")
        yield [*cells, mark] if has_formulas else cells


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
