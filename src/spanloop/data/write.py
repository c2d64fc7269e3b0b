"""Writing examples in the format that a file's extension names."""

import gzip
import io
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.data import delimited, json_files, parquet, squad, streams, tables, xlsx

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
    path = os.fspath(path)
    extension = streams.extension(path)
    if extension not in EXTENSIONS:
        raise InputError(f"{path}: the name must end in one of {', '.join(EXTENSIONS)}, or that and .gz.")
    try:
        # A folder rather than a temporary file, which only its owner could read.
        with tempfile.TemporaryDirectory(prefix=".spanloop-", dir=os.path.dirname(path) or ".") as folder:
            draft = os.path.join(folder, os.path.basename(path))
            opener: Any = gzip.open if path.lower().endswith(".gz") else open
            with opener(draft, "wb") as file:
                _write(file, extension, examples, extras or {}, notes)
            with open(draft, "rb+") as written:
                os.fsync(written.fileno())
            os.replace(draft, path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}.") from None


def _write(
    file: IO[bytes], extension: str, examples: Iterable[Example], extras: Extras, notes: Sequence[str]
) -> None:
    if extension == ".xlsx":
        workbook = io.BytesIO()  # zipfile seeks back, which gzip cannot
        xlsx.write(workbook, tables.build(examples, extras), notes)
        file.write(workbook.getbuffer())
    elif extension == ".parquet":
        parquet.write(file, tables.build(examples, extras))
    else:
        with io.TextIOWrapper(file, "utf-8", newline="") as text:
            if extension == ".json":
                squad.write(text, examples, extras)
            elif extension == ".jsonl":
                json_files.write(text, examples, extras)
            else:
                delimited.write(text, tables.build(examples, extras), "\t" if extension == ".tsv" else ",")
