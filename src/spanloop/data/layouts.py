"""Telling the layouts of nested records apart, whether they come from JSON, Parquet or `datasets`."""

from collections.abc import Iterable, Iterator
from typing import Any

from spanloop.data import hotpotqa, label_studio, mrqa, squad
from spanloop.data.columns import Columns
from spanloop.data.report import Report
from spanloop.data.row import Row
from spanloop.errors import InputError

# Keys under which a JSON document keeps its list of records.
WRAPPERS = ("data", "paragraphs", "examples", "questions", "rows", "records", "items")


def rows(
    values: Iterable[tuple[int, Any]], container: str, unit: str, columns: Columns, report: Report
) -> Iterator[Row]:
    """The rows in numbered values. A value that is an InputError stands for one that did not parse."""
    checked = False
    count = 0
    for number, value in values:
        for record, layout in _records(value, container):
            count += 1
            row = Row(count if unit == "question" else number, {}, unit)
            try:
                record, layout = _converted(record, layout, report)
            except InputError as error:
                row.cells = columns.cells(record) if isinstance(record, dict) else {}
                row.fault = str(error)
                yield row
                continue
            if record is None:
                continue
            if not checked:
                report.saw_format(layout)
                columns.require_in(record)
                checked = True
            row.cells = columns.cells(record)
            if row.cells:
                yield row


def _records(value: Any, layout: str) -> Iterator[tuple[Any, str]]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item, layout)
    elif not isinstance(value, dict) or "question" in value:
        yield value, layout
    elif "qas" in value:
        try:
            yield from ((record, "SQuAD") for record in squad.flatten(value))
        except InputError as error:
            yield error, layout
    elif (key := next((key for key in WRAPPERS if _holds_records(value.get(key))), None)) is not None:
        if "context" in value:
            yield from _records({"context": value["context"], "qas": value[key]}, layout)
        else:
            yield from _records(value[key], layout)
    elif value.keys() != {"header"}:  # the first line of an MRQA file
        yield value, layout


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and (not value or isinstance(value[0], dict))


def _converted(record: Any, layout: str, report: Report) -> tuple[dict[str, Any] | None, str]:
    if isinstance(record, InputError):
        raise record
    if not isinstance(record, dict):
        raise InputError("it is not a JSON object")
    for module, name in ((mrqa, "MRQA"), (label_studio, "Label Studio"), (hotpotqa, "HotpotQA")):
        if not module.matches(record):
            continue
        if module is hotpotqa and hotpotqa.is_yes_no(record):
            report.yes_no += 1
            return None, name
        try:
            return module.convert(record), name
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
            raise InputError(f"it does not follow the {name} layout") from None
    return record, layout
