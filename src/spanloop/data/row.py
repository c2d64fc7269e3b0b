"""What every format is reduced to."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spanloop.core.errors import InputError
from spanloop.data.limits import MAX_ID

ANSWERED_BY = "answered_by_model"  # The column that marks a model's answers.
SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Row:
    """One question of a file. Blank cells are left out."""

    number: int
    cells: dict[str, Any]
    # What `number` counts: "row" as a spreadsheet shows it, "line", or "question" in a JSON document.
    unit: str = "row"
    # Why the row could not be taken apart. The rows after it still can.
    fault: str | None = None
    given: dict[str, Any] = field(default_factory=dict)  # All its cells, under the file's own names.

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"


def set_apart(record: Mapping[str, Any], is_taken: Callable[[str], bool]) -> dict[str, Any]:
    """Mark the names of a user's columns that the file to be written needs for its own."""
    renamed = {}
    for name, value in record.items():
        while is_taken(name) or name in renamed:
            name += " (input)"
        renamed[name] = value
    return renamed


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or value != value  # pandas writes a missing value as NaN


def as_cell(value: Any) -> Any:
    """Make a value fit for a table: lists and objects become JSON, and half a character its replacement."""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return SURROGATE.sub("\ufffd", value) if isinstance(value, str) and not value.isascii() else value


def as_text(value: object) -> str:
    """A cell as it was typed: spreadsheets and pandas turn 12 into 12.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def checked_text(value: Any, name: str, limit: int) -> str:
    """Give a cell as a text that is filled and within its limit. Raises InputError."""
    if not isinstance(value, str):
        if isinstance(value, list | dict | bytes):
            raise InputError(f"the {name} is not text")
        value = "" if value is None else as_text(value)
    if is_blank(value):
        raise InputError(f"the {name} is empty")
    if len(value) > limit:
        raise InputError(f"the {name} is longer than the limit of {limit:,} characters")
    refuse_surrogates(value, name)
    return value


def refuse_surrogates(text: str, name: str) -> None:
    # JSON can spell these, but no database or tokenizer takes them.
    if not text.isascii() and SURROGATE.search(text):
        raise InputError(f"the {name} holds half of a character (a lone surrogate), as if it was cut short")


def document_name(cells: Mapping[str, Any], keys: Sequence[str] = ("context_id", "title")) -> str | None:
    """Name a row's document by the first of these cells that can serve as a name."""
    for key in keys:
        if key in cells and not isinstance(cells[key], list | dict | bytes):
            name = as_text(cells[key]).strip()
            if len(name) <= MAX_ID and "\x00" not in name and not SURROGATE.search(name):
                return name
    return None
