"""JSON documents and JSON Lines."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.data import layouts, streams
from spanloop.data.columns import Columns
from spanloop.data.limits import MAX_LINE
from spanloop.data.report import Report
from spanloop.data.row import Row

LINE_EXTENSIONS = (".jsonl", ".ndjson")
# Not strict: a tab or line end that was typed into a string can only mean itself.
DECODER = json.JSONDecoder(strict=False)
BETWEEN = re.compile(r"[\s\ufeff]*")


def matches(head: bytes) -> bool:
    text = head.decode(json.detect_encoding(head), "ignore")
    return re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text) is not None


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    with streams.open_bytes(path) as raw:
        encoding = json.detect_encoding(raw.read(4))
        raw.seek(0)
        file = io.TextIOWrapper(raw, encoding)
        if _has_lines(file, path):
            file.seek(0)
            yield from layouts.rows(_lines(file), "JSON Lines", "line", columns, report)
            return
    yield from layouts.rows(_documents(path, encoding), "JSON", "question", columns, report)


def _has_lines(file: TextIO, path: str) -> bool:
    """Whether a value ends with the first line, and another follows."""
    filled = (line for line in iter(lambda: file.readline(MAX_LINE + 1), "") if not line.isspace())
    first = next(filled, "")
    if streams.extension(path) in LINE_EXTENSIONS:
        return not first.lstrip().startswith("[") and first.strip() != "{"
    if len(first) > MAX_LINE or next(filled, None) is None:
        return False
    return not isinstance(_parsed(first), InputError)


def _lines(file: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(streams.lines(file), 1):
        # Files that were joined with `cat` carry their byte-order marks along.
        if line := line.lstrip("\ufeff").strip():
            yield number, _parsed(line)


def _parsed(line: str) -> Any:
    try:
        return DECODER.decode(line)
    except json.JSONDecodeError as error:
        return InputError(f"it is not valid JSON ({error.msg}, column {error.colno})")


def _documents(path: str, encoding: str) -> Iterator[tuple[int, Any]]:
    """The file's one value or, as `jq` prints them, several."""
    text = streams.read_whole(path).decode(encoding)
    position = 0
    while (gap := BETWEEN.match(text, position)) and gap.end() < len(text):
        try:
            value, position = DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"it is not valid JSON ({error.msg}, {where})") from None
        yield 0, value


def write(file: TextIO, examples: Iterable[Example], extras: Mapping[str, Mapping[str, object]]) -> None:
    """JSON Lines in the Hub's flat layout. An unlabelled question gets an empty `answer` to fill in."""
    for example in examples:
        record: dict[str, object] = {
            "id": example.id,
            "question": example.question,
            "context": example.context,
        }
        if example.answers is None:
            record["answer"] = ""
        else:
            texts, starts = [a.text for a in example.answers], [a.start for a in example.answers]
            record["answers"] = {"text": texts, "answer_start": starts}
        if example.aliases:
            record["aliases"] = example.aliases
        if example.document:
            record["context_id"] = example.document
        file.write(
            json.dumps({**record, **extras.get(example.id, {})}, ensure_ascii=False, default=str) + "\n"
        )
