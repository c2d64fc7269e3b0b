"""Opening a file, gzipped or not, within the limits."""

import gzip
import io
import os
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import IO, TextIO, cast

from spanloop.core.errors import InputError
from spanloop.data.limits import MAX_LINE, MAX_WHOLE
from spanloop.data.report import Report

CHUNK = 1 << 20


def is_gzipped(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_bytes(path: str) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if is_gzipped(path) else open(path, "rb")


def open_seekable(path: str) -> IO[bytes]:
    """For formats that are read from their end."""
    return io.BytesIO(read_whole(path)) if is_gzipped(path) else open(path, "rb")


def open_text(path: str, report: Report) -> TextIO:
    """A text file of unknown encoding, with its line ends as they are."""
    from chardet import EncodingEra, detect

    # Plain ASCII says nothing about an encoding, and the first accent may come after a gigabyte of it.
    with open_bytes(path) as file:
        blocks = dropwhile(_is_plain, iter(lambda: file.read(4096), b""))
        sample = b"".join(islice(blocks, 32))
    encoding = detect(sample, encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_MAC)["encoding"]
    if encoding is None:
        raise InputError("it is not text; save it as CSV, JSON Lines or .xlsx")
    if not encoding.lower().startswith("utf"):
        report.encodings[os.path.basename(path)] = encoding
    return io.TextIOWrapper(open_bytes(path), encoding, newline="")


def _is_plain(block: bytes) -> bool:
    return block.isascii() and block[:8].count(0) < 4  # in UTF-16, every other byte is 0


def extension(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def require_size(size: int) -> None:
    if size > MAX_WHOLE:
        raise InputError(
            f"it holds over {MAX_WHOLE:,} bytes, the limit for a file that is parsed whole; "
            "split it, or save it as JSON Lines or CSV"
        )


def read_whole(path: str) -> bytes:
    require_size(os.path.getsize(path))
    with open_bytes(path) as file:
        if is_gzipped(path):
            # Measured before anything is kept: the size in a gzip trailer wraps at 4 GiB.
            while file.read(CHUNK):
                require_size(file.tell())
            file.seek(0)
        return file.read()


def lines(file: IO[str]) -> Iterator[str]:
    number = 0
    while line := file.readline(MAX_LINE + 1):
        number += 1
        if len(line) > MAX_LINE:
            raise InputError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        yield line
