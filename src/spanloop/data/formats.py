"""Recognising a file's format from its first bytes, and turning whatever goes wrong into InputError."""

import os
from collections.abc import Callable, Iterator

from spanloop.core.addresses import HUB, is_address, shown
from spanloop.core.errors import InputError
from spanloop.data import delimited, hub, json_files, parquet, remote, streams, xlsx
from spanloop.data.columns import Columns
from spanloop.data.report import Report
from spanloop.data.row import Row

RowReader = Callable[[str, Columns, Report], Iterator[Row]]

NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file; save it as .xlsx without a password",
    b"%PDF": "a PDF, not a table of questions; give `questions` to read it as a document",
    b"\x1f\x8b": "gzipped twice; unpack it once",
    b"\xfd7zXZ": "packed with xz; unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it, or use gzip",
    b"BZh9": "packed with bzip2; unpack it, or use gzip",
    b"version https://git-lfs": "a Git LFS pointer; fetch the file with `git lfs pull`",
    b"```": "wrapped in a Markdown code fence; remove the first and the last line",
}


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    try:
        yield from _reader(path)(path, columns, report)
    except ImportError:
        raise
    except Exception as error:  # on a damaged file, zipfile, openpyxl and pyarrow raise errors of any type
        raise InputError(f"{shown(path)}: {cause(error)}.") from None


def cause(error: Exception) -> str:
    """What went wrong, without the libraries' own messages: those may quote the user's text."""
    if isinstance(error, InputError):
        return str(error).rstrip(".")
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    if isinstance(error, UnicodeError):
        return "it is not valid text in one encoding; save it as UTF-8"
    if isinstance(error, RecursionError):
        return "its lists and objects are nested too deeply"
    if isinstance(error, MemoryError):
        return "it does not fit into memory; split it, or save it as JSON Lines"
    return f"the file is damaged or cut short ({type(error).__name__})"


def _remote_rows(address: str, columns: Columns, report: Report) -> Iterator[Row]:
    found = remote.files(address)
    for file in found:
        within = f"{file.name}, " if len(found) > 1 else ""
        with file.copy() as path:
            try:
                for row in _reader(path)(path, columns, report):
                    row.unit = within + row.unit
                    yield row
            except InputError as error:
                raise InputError(f"{within}{error}") from None


def _reader(path: str) -> RowReader:
    if is_address(path):
        return _remote_rows
    if path.startswith(HUB) or os.path.isdir(path):
        return hub.rows
    with streams.open_bytes(path) as file:
        head = file.read(4096)
    if not head:
        raise InputError("the file is empty")
    for magic, what in NOT_READ.items():
        if head.startswith(magic):
            raise InputError(f"it is {what}")
    if head.startswith(b"PK\x03\x04"):
        return xlsx.rows
    if head.startswith(b"PAR1"):
        return parquet.rows
    if json_files.matches(head) or streams.extension(path) in (".json", *json_files.LINE_EXTENSIONS):
        return json_files.rows
    return delimited.rows
