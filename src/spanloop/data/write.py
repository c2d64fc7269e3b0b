"""Writing examples, or any rows, in the format that a file's extension names."""

import gzip
import io
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.data import delimited, json_files, parquet, squad, streams, tables, xlsx
from spanloop.data.row import as_cell
from spanloop.data.spool import Spool

EXTENSIONS = (".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".parquet")

Extras = Mapping[str, Mapping[str, object]]


def write_examples(
    path: str | os.PathLike[str],
    examples: Iterable[Example],
    extras: Extras | None = None,
    notes: Sequence[str] = (),
) -> None:
    """Write the whole file, or leave what was there.

    `extras` gives further fields by id. `notes` are instructions, which a workbook shows on a second sheet.
    """
    extension = _extension(path)
    with whole_file(path) as file:
        if extension in (".json", ".jsonl"):
            with io.TextIOWrapper(file, "utf-8", newline="") as text:
                (squad.write if extension == ".json" else json_files.write)(text, examples, extras or {})
        else:
            _write_table(file, extension, tables.build(examples, extras or {}), notes, xlsx.QUESTIONS)


def write_records(
    path: str | os.PathLike[str], records: Iterable[Mapping[str, Any]], sheet: xlsx.Sheet = xlsx.QUESTIONS
) -> None:
    """Write any number of rows as JSON Lines or as a table, whole or not at all."""
    extension = _extension(path)
    with whole_file(path) as file:
        if extension == ".jsonl":
            for record in records:
                line = json.dumps(record, ensure_ascii=False, default=str) + "\n"
                file.write(line.encode("utf-8", "backslashreplace"))  # As JSON spells half a character.
            return
        with tempfile.TemporaryFile(dir=os.path.dirname(path) or ".") as scratch:
            nests = (list, dict) if extension == ".parquet" else ()
            flat = (
                {as_cell(name): v if isinstance(v, nests) else as_cell(v) for name, v in record.items()}
                for record in records
            )
            spool = Spool(scratch, flat)
            _write_table(file, extension, (spool.header, spool), (), sheet)


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Open a file that takes its name only once it is written whole. A name in .gz packs it."""
    path = os.fspath(path)
    try:
        # A folder rather than a temporary file, which only its owner could read.
        with tempfile.TemporaryDirectory(prefix=".spanloop-", dir=os.path.dirname(path) or ".") as folder:
            draft = os.path.join(folder, os.path.basename(path))
            opener: Any = gzip.open if path.lower().endswith(".gz") else open
            with opener(draft, "wb") as file:
                yield file
            with open(draft, "rb+") as written:
                os.fsync(written.fileno())
            os.replace(draft, path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}.") from None


def _extension(path: str | os.PathLike[str]) -> str:
    if (extension := streams.extension(os.fspath(path))) not in EXTENSIONS:
        raise InputError(f"{path}: the name must end in one of {', '.join(EXTENSIONS)}, or that and .gz.")
    return extension


def _write_table(
    file: IO[bytes], extension: str, table: tables.Table, notes: Sequence[str], sheet: xlsx.Sheet
) -> None:
    if extension == ".xlsx":
        with tempfile.TemporaryFile() as workbook:  # zipfile seeks back, which gzip cannot
            xlsx.write(workbook, table, notes, sheet)
            workbook.seek(0)
            shutil.copyfileobj(workbook, file)
    elif extension == ".parquet":
        parquet.write(file, table)
    else:
        with io.TextIOWrapper(file, "utf-8", newline="") as text:
            delimited.write(text, table, "\t" if extension == ".tsv" else ",")
