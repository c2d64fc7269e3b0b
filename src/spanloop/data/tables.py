"""What CSV, workbooks and Parquet share: finding the header, and the columns that we write."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.data.answers import NO_ANSWER
from spanloop.data.columns import NAMES, Columns
from spanloop.data.escapes import ESCAPED, ID_COPY, unescape
from spanloop.data.row import Row, as_text, is_blank

SPREADSHEET_ERRORS = ("#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!", "#ERROR!")
# Where a workbook, or a CSV file saved from it, goes on with a text that was too long for its cell.
PART = re.compile(r"(.+) \(part \d+\)")

UNNAMED = "unnamed column"

# A header, and rows that can be gone through more than once.
Table = tuple[list[str], Iterable[list[Any]]]


def header_error(candidates: Sequence[Sequence[Any]], columns: Columns) -> InputError:
    """What is missing from the row that looks most like a header."""
    if all(is_blank(cell) for row in candidates for cell in row):
        return InputError("the file is empty")
    return columns.error(max(candidates, key=lambda row: len(NAMES.keys() & columns.rename(row))))


def rows(
    header: Sequence[Any], body: Iterable[tuple[int, list[Any]]], columns: Columns, unit: str = "row"
) -> Iterator[Row]:
    header = ["" if name is None else name for name in header]
    columns.refuse_repeats(header)
    names = columns.rename(header)
    matches = enumerate(PART.fullmatch(str(name)) for name in header)
    parts = {index: header.index(match[1]) for index, match in matches if match and match[1] in header}
    own_names = _own_names(
        header, {*parts, *(i for i, name in enumerate(names) if name in (ESCAPED, ID_COPY))}
    )
    for number, values in body:
        for index, first in parts.items():
            if index < len(values) and values[index] is not None:
                values[first], values[index] = f"{values[first] or ''}{values[index]}", None
        cells = {n: value for n, value in zip(names, values, strict=False) if n and not is_blank(value)}
        # Files that were joined repeat their header.
        if not cells or values[1:] == header[1:]:
            continue
        padded = values if len(values) >= len(header) else values + [None] * (len(header) - len(values))
        given = {own: padded[i] for i, own in own_names.items() if header[i] != "" or not is_blank(padded[i])}
        if ESCAPED in cells or ID_COPY in cells:
            unescape(cells)
            given = {own: cells.get(names[i], given[own]) for i, own in own_names.items() if own in given}
        row = Row(number, cells, unit, given=given)
        for name in ("question", "context"):
            if cells.get(name) in SPREADSHEET_ERRORS:
                row.fault = f"the {name} is a spreadsheet's error value"
        yield row


def _own_names(header: Sequence[Any], left_out: Collection[int]) -> dict[int, str]:
    """Give the columns, by place, the names that the file has for them, made distinct."""
    names: dict[int, str] = {}
    for index, cell in enumerate(header):
        name = as_text(cell).strip() or UNNAMED
        if index not in left_out:
            names[index] = f"{name} {index + 1}" if name in names.values() else name
    return names


def build(examples: Iterable[Example], extras: Mapping[str, Mapping[str, object]]) -> Table:
    """One row a question. Columns after the first five are there only if some row needs them."""
    records = [record(example) | dict(extras.get(example.id, {})) for example in examples]
    first = ["id", "question", "context", "answer", "answer_start"]
    header = list(dict.fromkeys([*first, *(name for cells in records for name in cells)]))
    return header, [[cells.get(name) for name in header] for cells in records]


def record(example: Example) -> dict[str, Any]:
    cells: dict[str, Any] = {"id": example.id, "question": example.question, "context": example.context}
    if example.answers:
        first, *others = example.answers
        cells |= {"answer": first.text, "answer_start": first.start}
        if others:
            spans = [{"text": answer.text, "answer_start": answer.start} for answer in others]
            cells["other_answers"] = json.dumps(spans, ensure_ascii=False)
    elif example.answers is not None:
        cells["answer"] = NO_ANSWER
    if example.aliases:
        cells["aliases"] = json.dumps(example.aliases, ensure_ascii=False)
    if example.document:
        cells["context_id"] = example.document
    return cells
