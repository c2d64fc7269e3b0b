"""From rows to checked examples."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

from spanloop.data import answers, formats
from spanloop.data.columns import Columns
from spanloop.data.documents import SHARED_COLUMNS, Documents
from spanloop.data.limits import MAX_CONTEXT, MAX_ID
from spanloop.data.paths import files
from spanloop.data.report import Report
from spanloop.data.row import Row, as_text, is_blank
from spanloop.data.source import Source
from spanloop.errors import InputError
from spanloop.example import Example, digest

SURROGATE = re.compile("[\ud800-\udfff]")


def read_examples(
    path: str | os.PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    contexts: str | os.PathLike[str] | None = None,
    on_invalid: Literal["refuse", "skip"] = "refuse",
) -> list[Example]:
    """The examples of a file, a glob, a saved `datasets` folder or hf://owner/name/split.

    Raises InputError for input that cannot be used. docs/data.md describes the formats and options.
    """
    documents = None if contexts is None else os.fspath(contexts)
    return list(iter_examples(Source((os.fspath(path),), columns or {}, documents, on_invalid)))


def read_rows(path: str | os.PathLike[str], report: Report | None = None) -> Iterator[Row]:
    """The rows of a file of answers, which needs no more than an id and an answer column.

    Nothing is checked against a context: `row_answers` does that, row by row.
    """
    columns = Columns([("id",), ("answer", "answers")])
    for row in formats.rows(os.fspath(path), columns, report or Report()):
        if "id" in row.cells:
            row.cells["id"] = as_text(row.cells["id"]).strip()
        yield row


def iter_examples(source: Source, report: Report | None = None) -> Iterator[Example]:
    """Stream the examples of all the source's files. Memory holds their ids and little else."""
    if source.on_invalid not in ("refuse", "skip"):
        raise InputError(f"on_invalid must be 'refuse' or 'skip', not {source.on_invalid!r}")
    report = report or Report()
    paths = files(source)
    documents = Documents(source.contexts, source.columns, report) if source.contexts else None
    if documents:
        columns = Columns([("question",), ("context_id", "context")], source.columns, SHARED_COLUMNS)
    else:
        columns = Columns([("question",), ("context",)], source.columns)
    seen: dict[str, int | None] = {}  # id -> for a derived id, the hash of its example
    held = None  # the next row may add an answer to it

    for path in paths:
        for row in formats.rows(path, columns, report):
            try:
                example, repairs = _example(row, documents)
                derived = "id" not in row.cells
                if example.id in seen:
                    held = _merged(held, example, seen[example.id] if derived else None)
                    report.merged += 1
                    continue
            except InputError as error:
                name = f", id {as_text(row.cells['id']).strip()[:80]!r}" if _has_id(row) else ""
                fault = f"{path}, {row.place}{name}: {error}."
                if source.on_invalid == "refuse":
                    raise InputError(fault) from None
                report.skip(fault)
                continue
            seen[example.id] = hash(example) if derived else None
            report.repairs += repairs
            if held:
                yield held
            held = example
    if held:
        yield held
    else:
        raise InputError(" ".join([f"{', '.join(paths)}: there are no usable questions.", *report.notes()]))


def _has_id(row: Row) -> bool:
    return isinstance(row.cells.get("id"), str | int | float)


def _example(row: Row, documents: Documents | None) -> tuple[Example, int]:
    if row.fault:
        raise InputError(row.fault)
    cells = row.cells
    question = _text(cells.get("question"), "question", MAX_CONTEXT)
    context = _text(documents.find(cells) if documents else cells.get("context"), "context", MAX_CONTEXT)
    name = _text(cells["id"], "id", MAX_ID).strip() if "id" in cells else _derived_id(question, context)
    found, repairs = answers.label(cells, context)
    aliases = answers.aliases(cells, found)
    _refuse_surrogates("".join(aliases), "answer")
    return Example(name, question, context, found, aliases), repairs


def _derived_id(question: str, context: str) -> str:
    return "q" + digest(question, context)  # with a letter first, no spreadsheet takes it for a number


def _text(value: Any, name: str, limit: int) -> str:
    if not isinstance(value, str):
        if isinstance(value, list | dict | bytes):
            raise InputError(f"the {name} is not text")
        value = "" if value is None else as_text(value)
    if is_blank(value):
        raise InputError(f"the {name} is empty")
    if len(value) > limit:
        raise InputError(f"the {name} is longer than the limit of {limit:,} characters")
    _refuse_surrogates(value, name)
    return value


def _refuse_surrogates(text: str, name: str) -> None:
    # JSON can spell these, but no database or tokenizer takes them.
    if not text.isascii() and SURROGATE.search(text):
        raise InputError(f"the {name} holds half of a character (a lone surrogate), as if it was cut short")


def _merged(held: Example | None, repeat: Example, first_hash: int | None) -> Example | None:
    """Take in a row without an id whose question and context came before."""
    if first_hash is None:
        raise InputError("duplicate id")
    if held and held.id == repeat.id and held.answers and repeat.answers:
        return replace(
            held,
            answers=tuple(dict.fromkeys(held.answers + repeat.answers)),
            aliases=tuple(dict.fromkeys(held.aliases + repeat.aliases)),
        )
    if first_hash != hash(repeat):
        raise InputError(
            "an earlier row has the same question and context but another label; "
            "give the rows ids, or put a question's answers on adjacent rows"
        )
    return held
