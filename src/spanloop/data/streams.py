"""Opening a file, gzipped or not, within the limits."""

import gzip
import io
import math
import os
from collections.abc import Iterator
from typing import IO, Any, TextIO, cast

from spanloop.data.limits import MAX_LINE, MAX_WHOLE
from spanloop.data.report import Report
from spanloop.errors import InputError

CHUNK = 1 << 20
# Given every code page to choose from, the detector takes Western European text for others.
UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030"]
MAX_CHAOS = 0.2  # the detector's default for how garbled a text may look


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
    import charset_normalizer

    matches = charset_normalizer.from_bytes(
        _sample(path), threshold=math.inf, cp_isolation=UNICODE + CODE_PAGES, preemptive_behaviour=False
    )
    match = min(matches, key=_rank, default=None)
    if match is None or (match.encoding in CODE_PAGES and match.chaos > MAX_CHAOS):
        raise InputError("it is not text, or its encoding is not known; save it as UTF-8")
    if match.encoding in CODE_PAGES:
        report.encodings[os.path.basename(path)] = match.encoding
    return io.TextIOWrapper(
        open_bytes(path), "utf_8_sig" if match.encoding == "utf_8" else match.encoding, newline=""
    )


def _rank(match: Any) -> tuple[bool, ...]:
    # The detector's own order puts a code page above valid UTF-8 for some real passages, such as those with
    # phonetic signs. Text that begins with NUL is UTF-16 read as something else.
    return (
        "\0" in str(match)[:4],
        match.encoding != "utf_8",
        match.chaos > MAX_CHAOS,
        match.encoding != "cp1252",
    )


def _sample(path: str) -> bytes:
    """The first chunk that is more than plain ASCII, which says nothing about an encoding."""
    with open_bytes(path) as file:
        while (chunk := file.read(CHUNK)) and chunk.isascii() and b"\0" not in chunk:
            pass
    # Not to end inside a character: no encoding uses a byte below "0" for the start of a longer one.
    end = len(chunk)
    while len(chunk) == CHUNK and end and chunk[end - 1] >= ord("0"):
        end -= 4
    return chunk[:end]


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
