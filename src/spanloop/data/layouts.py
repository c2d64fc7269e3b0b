"""Telling the layouts of nested records apart, whether they come from JSON, Parquet or `datasets`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spanloop.data import hotpotqa, label_studio, mrqa, squad
from spanloop.data.columns import Columns
from spanloop.data.limits import MAX_TITLE_ROWS
from spanloop.data.report import Report
from spanloop.data.row import Row
from spanloop.errors import InputError

# Keys under which a JSON document keeps its list of records.
WRAPPERS = ("data", "paragraphs", "examples", "questions", "rows", "records", "items", "tasks")


def rows(
    values: Iterable[tuple[int, Any]], container: str, unit: str, columns: Columns, report: Report
) -> Iterator[Row]:
    """The rows in numbered values. A value that is an InputError stands for one that did not parse."""
    held: list[tuple[Row, Sequence[str]]] | None = []  # rows wait here until one has shown the columns
    count = 0
    for number, value in values:
        for record, layout in _records(value, container):
            count += 1
            row = Row(count if unit == "question" else number, {}, unit)
            try:
                record, layout = _converted(record, layout, report)
            except InputError as error:
                row.fault = str(error)
                record = record if isinstance(record, dict) else {}
                record = record["data"] if label_studio.matches(record) else record
            if not record and not row.fault:
                continue
            row.cells = columns.cells(record)
            if held is None:
                yield row
            elif columns.missing(list(record)):
                held.append((row, list(record)))
                if len(held) > MAX_TITLE_ROWS:
                    raise _error(*held[0], columns)
            else:
                columns.refuse_repeats(list(record))
                report.saw_format(layout)
                yield from (*(earlier for earlier, _ in held), row)
                held = None
    if held:
        raise _error(*held[0], columns)


def _error(row: Row, keys: Sequence[str], columns: Columns) -> InputError:
    return InputError(f"{row.place}: {row.fault}") if row.fault else columns.error(keys)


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


def _is_by_column(value: dict[str, Any]) -> bool:
    """As pandas' `to_json` and `datasets`' `to_dict` give a table."""
    index = value.get("question")
    if isinstance(index, dict):
        return all(isinstance(column, dict) and column.keys() == index.keys() for column in value.values())
    return isinstance(index, list) and all(
        isinstance(c, list) and len(c) == len(index) for c in value.values()
    )


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and (not value or isinstance(value[0], dict))


def _converted(record: Any, layout: str, report: Report) -> tuple[dict[str, Any], str]:
    if isinstance(record, InputError):
        raise record
    if not isinstance(record, dict):
        raise InputError("it is not a JSON object")
    for module, name in ((mrqa, "MRQA"), (label_studio, "Label Studio"), (hotpotqa, "HotpotQA")):
        if not module.matches(record):
            continue
        if module is hotpotqa and hotpotqa.is_yes_no(record):
            report.yes_no += 1
            return {}, name
        try:
            return module.convert(record), name
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
            raise InputError(f"it does not follow the {name} layout") from None
    return record, layout
