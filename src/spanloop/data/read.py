"""From rows to checked examples."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeGuard

from spanloop.core.errors import InputError
from spanloop.core.example import Example, Question, digest
from spanloop.core.source import Source
from spanloop.data import answers, formats, frames
from spanloop.data.columns import Columns
from spanloop.data.documents import SHARED_COLUMNS, Documents
from spanloop.data.limits import MAX_CONTEXT, MAX_ID
from spanloop.data.paths import files
from spanloop.data.report import Report
from spanloop.data.row import ANSWERED_BY, SURROGATE, Row, as_text, is_blank

# A path, a glob or hf://owner/name/split; or a pandas frame, a `datasets` object or a list of rows.
Readable = str | os.PathLike[str] | Iterable[Any]
# By a table's name in messages, the function that reads its rows.
Tables = dict[str, Callable[[Columns, Report], Iterator[Row]]]


def is_path(data: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(data, str | os.PathLike)


def read_examples(
    data: Readable,
    *,
    columns: Mapping[str, str] | None = None,
    contexts: str | os.PathLike[str] | None = None,
    on_invalid: Literal["refuse", "skip"] = "refuse",
) -> list[Example]:
    """Read and check the examples of files, of a data set on the Hub, or of data in memory.

    Raises InputError for input that cannot be used. docs/data.md describes the formats and options.
    """
    paths = (os.fspath(data),) if is_path(data) else ()
    source = Source(paths, columns or {}, None if contexts is None else os.fspath(contexts), on_invalid)
    return list(_examples(_tables(data), source, Report()))


def read_questions(data: Readable) -> list[Question]:
    """Read one question for each row, in order. Ids and answers are ignored, and repeats are kept."""
    questions: list[Question] = []
    # The caller will lay the answers beside the rows in memory, so not even an empty one may be passed over.
    for name, read in _tables(data).items():
        for row in read(Columns([("question",), ("context",)], keeps_empty=not is_path(data)), Report()):
            try:
                questions.append(Question(str(len(questions)), *_texts(row, None)))
            except InputError as error:
                raise InputError(f"{name}, {row.place}: {error}.") from None
    return questions


@dataclass(frozen=True)
class QuestionRow:
    """A row as it was given, with its question or else its fault."""

    place: str  # Its file and row.
    given: dict[str, Any]  # Under the file's own names.
    cells: dict[str, Any]  # Under ours.
    user_columns: dict[str, Any]
    question: Question  # Empty in a faulty row.
    fault: str | None = None


def iter_question_rows(data: Readable | Source, report: Report) -> Iterator[QuestionRow]:
    """Stream every row, repeats and faulty ones too. Answers are not looked at."""
    columns, documents = _columns(data if isinstance(data, Source) else Source(()), report)
    columns.keeps_empty = True
    for name, read in _tables(data).items():
        for row in read(columns, report):
            try:
                texts = _texts(row, documents)
                question, fault = Question(_id(row, *texts), *texts), None
            except InputError as error:
                question, fault = Question("", "", ""), str(error)
            place = f"{name}, {row.place}"
            yield QuestionRow(place, row.given, row.cells, columns.others(row.given), question, fault)


def checked_question(question: Any, context: Any) -> Question:
    """Check two values as those of a file's row are checked."""
    return Question("", *_texts(Row(0, {"question": question, "context": context}), None))


def _tables(data: Readable | Source) -> Tables:
    """Find the tables that the data stands for."""
    if is_path(data):
        data = Source((os.fspath(data),))
    if isinstance(data, Source):
        return {path: partial(formats.rows, path) for path in files(data)}
    return {frames.describe(data): partial(frames.rows, data)}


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
    yield from _examples(_tables(source), source, report or Report())


def _examples(tables: Tables, source: Source, report: Report) -> Iterator[Example]:
    if source.on_invalid not in ("refuse", "skip"):
        raise InputError(f"on_invalid must be 'refuse' or 'skip', not {source.on_invalid!r}")
    columns, documents = _columns(source, report)
    seen: dict[str, int | None] = {}  # id -> for a derived id, the hash of its example
    held = None  # the next row may add an answer to it

    for path, read in tables.items():
        for row in read(columns, report):
            try:
                example, repairs = _example(row, documents, columns)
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
            if ANSWERED_BY in row.cells:
                report.model_answers += 1
            if held:
                yield held
            held = example
    if held:
        yield held
    else:
        raise InputError(" ".join([f"{', '.join(tables)}: there are no usable questions.", *report.notes()]))


def _columns(source: Source, report: Report) -> tuple[Columns, Documents | None]:
    """Say which columns the source's files need, and open the documents that its questions name."""
    if not source.contexts:
        return Columns([("question",), ("context",)], source.columns), None
    columns = Columns([("question",), ("context_id", "context")], source.columns, SHARED_COLUMNS)
    return columns, Documents(source.contexts, source.columns, report)


def _has_id(row: Row) -> bool:
    return isinstance(row.cells.get("id"), str | int | float)


def _texts(row: Row, documents: Documents | None) -> tuple[str, str]:
    """Check a row's question and its context."""
    if row.fault:
        raise InputError(row.fault)
    cells = row.cells
    question = _text(cells.get("question"), "question", MAX_CONTEXT)
    context = _text(documents.find(cells) if documents else cells.get("context"), "context", MAX_CONTEXT)
    return question, context


def _example(row: Row, documents: Documents | None, columns: Columns) -> tuple[Example, int]:
    cells, (question, context) = row.cells, _texts(row, documents)
    found, repairs = answers.label(cells, context)
    aliases = answers.aliases(cells, found)
    _refuse_surrogates("".join(aliases), "answer")
    own = columns.others(row.given) or None
    return Example(_id(row, question, context), question, context, found, aliases, own), repairs


def _id(row: Row, question: str, context: str) -> str:
    if "id" in row.cells:
        return _text(row.cells["id"], "id", MAX_ID).strip()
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
