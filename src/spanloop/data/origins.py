"""The tables that some data stands for, whether it is in files, in a database or in memory."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeGuard

from spanloop.core.addresses import shown
from spanloop.core.source import Source
from spanloop.data import formats, frames, queries
from spanloop.data.columns import Columns
from spanloop.data.paths import files
from spanloop.data.report import Report
from spanloop.data.row import Row

# A path, a glob or an address; or a pandas frame, a `datasets` object or a list of rows.
Readable = str | os.PathLike[str] | Iterable[Any]
# Each table's name in messages, with the function that reads its rows.
Tables = list[tuple[str, Callable[[Columns, Report], Iterator[Row]]]]


def is_path(data: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(data, str | os.PathLike)


def tables_of(data: Readable | Source) -> Tables:
    if is_path(data):
        data = Source((os.fspath(data),))
    if not isinstance(data, Source):
        return [(frames.describe(data), partial(frames.rows, data))]
    if data.query:
        return [(shown(address), partial(queries.rows, address, data.query)) for address in data.paths]
    return [(shown(path), partial(formats.rows, path)) for path in files(data)]
