"""Recognising a file's format from its first bytes."""

from collections.abc import Iterator

from spanloop.data import json_files
from spanloop.data.columns import Columns
from spanloop.data.report import Report
from spanloop.data.row import Row
from spanloop.errors import InputError


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    try:
        yield from json_files.rows(path, columns, report)
    except (InputError, OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
