"""Telling the layouts of nested records apart, whether they come from JSON, Parquet or `datasets`."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from spanloop.core.errors import InputError
from spanloop.data import hotpotqa, label_studio, mrqa, squad
from spanloop.data.columns import Columns
from spanloop.data.report import Report
from spanloop.data.row import Row
from spanloop.data.squad import OUR_TITLE

# Keys under which a JSON document keeps its list of records.
WRAPPERS = ("data", "paragraphs", "examples", "questions", "rows", "records", "items", "tasks")
LAYOUTS = {"MRQA": mrqa, "Label Studio": label_studio, "HotpotQA": hotpotqa}
HEAD = 100  # records whose keys stand for the file's columns


def rows(
    values: Iterable[tuple[int, Any]],
    container: str,
    unit: str,
    columns: Columns,
    report: Report,
) -> Iterator[Row]:
    """The rows in numbered values. A value that is an InputError stands for one that did not parse."""
    flat = _flat_rows(values, container, unit, report)
    head = list(islice(flat, HEAD))
    keys = list(dict.fromkeys(key for row in head for key in row.cells))
    if head and columns.missing(keys):
        raise InputError(f"{head[0].place}: {head[0].fault}") if head[0].fault else columns.error(keys)
    for row in head:
        columns.refuse_repeats(list(row.cells))
    for row in chain(head, flat):
        row.given, row.cells = row.cells, columns.cells(row.cells)
        if row.cells or row.fault or columns.keeps_empty:
            yield row


def _flat_rows(values: Iterable[tuple[int, Any]], container: str, unit: str, report: Report) -> Iterator[Row]:
    """One row a question, still under the file's own keys."""
    records = ((number, *found) for number, value in values for found in _records(value, container))
    for count, (number, record, layout) in enumerate(records, 1):
        row = Row(count if unit == "question" else number, {}, unit)
        if not isinstance(record, dict):
            row.fault = str(record) if isinstance(record, InputError) else "it is not a JSON object"
            yield row
            continue
        for name, module in LAYOUTS.items():
            if module.matches(record):
                layout = name
                break
        report.saw_format(layout)
        if layout == "HotpotQA" and hotpotqa.is_yes_no(record):
            report.yes_no += 1
            continue
        try:
            row.cells = LAYOUTS[layout].convert(record) if layout in LAYOUTS else record
        except (InputError, AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            row.fault = str(error) if isinstance(error, InputError) else f"it is not in the {layout} layout"
            row.cells = label_studio.fields(record) if layout == "Label Studio" else record  # for its id
        yield row


def _records(value: Any, layout: str) -> Iterator[tuple[Any, str]]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item, layout)
    elif not isinstance(value, dict) or isinstance(value.get("question"), str):
        yield value, layout
    elif _is_by_column(value):
        index = value["question"]
        for key in index if isinstance(index, dict) else range(len(index)):
            yield {name: column[key] for name, column in value.items()}, layout
    elif _is_split(value):
        for values in value["data"]:
            yield dict(zip(map(str, value["columns"]), values, strict=False)), layout
    elif "qas" in value:
        yield from ((record, "SQuAD") for record in squad.flatten(value))
    elif (key := next((key for key in WRAPPERS if _holds_records(value.get(key))), None)) is not None:
        if "context" in value:
            yield from _records({"context": value["context"], "qas": value[key]}, layout)
        elif key == "paragraphs" and value.get("title", OUR_TITLE) != OUR_TITLE:
            for record, found in _records(value[key], layout):
                yield {"title": value["title"]} | record if isinstance(record, dict) else record, found
        else:
            yield from _records(value[key], layout)
    elif value.keys() != {"header"}:  # the first line of an MRQA file
        yield value, layout


def _is_by_column(value: dict[str, Any]) -> bool:
    """As pandas' `to_json` and `datasets`' `to_dict` give a table."""
    index = value.get("question")
    if isinstance(index, dict):
        return all(isinstance(column, dict) and column.keys() == index.keys() for column in value.values())
    return isinstance(index, list) and all(
        isinstance(c, list) and len(c) == len(index) for c in value.values()
    )


def _is_split(value: dict[str, Any]) -> bool:
    """As pandas' `to_json(orient="split")` gives a table."""
    if not (isinstance(value.get("columns"), list) and isinstance(value.get("data"), list)):
        return False
    return all(isinstance(values, list) for values in value["data"])


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and (not value or isinstance(value[0], dict))
