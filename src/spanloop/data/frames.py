"""Data in memory: pandas frames, `datasets` objects, and lists of records."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.example import Example, Question
from spanloop.data import hub, layouts, tables
from spanloop.data.columns import Columns
from spanloop.data.report import Report
from spanloop.data.row import Row


def rows(data: Any, columns: Columns, report: Report) -> Iterator[Row]:
    """Read the rows of any such data, counted from 1."""
    try:
        records = enumerate(_records(data, columns), 1)
        yield from layouts.rows(records, describe(data), "row", columns, report)
    except InputError as error:
        raise InputError(f"{describe(data)}: {str(error).rstrip('.')}.") from None


def plain_records(data: Any) -> list[dict[str, Any]]:
    """List the rows of any such data as JSON would hold them, under their own names."""
    records = []
    for row in rows(data, Columns([]), Report()):
        if row.fault:
            raise InputError(f"{describe(data)}, {row.place}: {row.fault}.")
        records.append(row.given)
    return records


def describe(data: Any) -> str:
    """Name the data in a message, in place of a file's path."""
    return f"The {type(data).__name__}"


def _records(data: Any, columns: Columns) -> Iterator[Any]:
    if _is_instance(data, "pandas", "DataFrame"):
        return _frame_records(data, columns)
    if _is_instance(data, "datasets", "Dataset", "DatasetDict", "IterableDataset", "IterableDatasetDict"):
        return hub.records(hub.only_split(data, "choose one"))
    if isinstance(data, Mapping):  # A dict of columns, or a whole SQuAD document.
        return iter([_plain(data)])
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return map(_record, data)
    raise InputError("give a path, a pandas frame, a `datasets` data set or a list of rows")


def _is_instance(data: Any, library: str, *class_names: str) -> bool:
    """Test the data's type without importing a library: whoever has its objects has imported it."""
    module = sys.modules.get(library)
    return module is not None and isinstance(data, tuple(getattr(module, name) for name in class_names))


def _frame_records(frame: Any, columns: Columns) -> Iterator[dict[str, Any]]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)  # Such as an index named id.
    header = [str(name) for name in frame.columns]
    columns.refuse_repeats(header)
    for values in frame.itertuples(index=False, name=None):
        yield dict(zip(header, map(_plain, values), strict=True))


def _record(item: Any) -> Any:
    if isinstance(item, Example):
        return {**(item.columns or {}), **tables.record(item)}
    if isinstance(item, Question):
        return asdict(item)
    if isinstance(item, Mapping):
        return _plain(item)
    if isinstance(item, tuple | list) and len(item) == 2:
        return {"question": item[0], "context": item[1]}
    return InputError("it must be a dict, a Question, an Example or a pair of question and context")


def _plain(value: Any) -> Any:
    """Turn NumPy's arrays and numbers, and pandas' missing values, into what JSON would have given."""
    if isinstance(value, str):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if _is_instance(value, "numpy", "ndarray", "generic"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
