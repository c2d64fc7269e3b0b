"""Opening a file, gzipped or not, within the limits."""

import gzip
import os
from collections.abc import Iterator
from typing import IO, cast

from spanloop.data.limits import MAX_LINE, MAX_WHOLE
from spanloop.errors import InputError

CHUNK = 1 << 20


def is_gzipped(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_bytes(path: str) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if is_gzipped(path) else open(path, "rb")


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
