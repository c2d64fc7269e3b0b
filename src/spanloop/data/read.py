"""From rows to checked examples."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from spanloop.core.errors import InputError
from spanloop.core.example import Example, Question, digest
from spanloop.core.source import Source
from spanloop.data import answers, formats, tool_exports
from spanloop.data.columns import NAMES, Columns
from spanloop.data.contexts import SHARED_COLUMNS, Contexts
from spanloop.data.document_pool import document_examples
from spanloop.data.limits import MAX_CONTEXT, MAX_ID
from spanloop.data.merging import Merger
from spanloop.data.origins import Readable, Tables, is_path, tables_of
from spanloop.data.report import Report
from spanloop.data.row import ANSWERED_BY, Row, as_text, checked_text, document_name, refuse_surrogates

OUR_NAMES = frozenset(NAMES)


def read_examples(
    data: Readable,
    *,
    columns: Mapping[str, str] | None = None,
    contexts: str | os.PathLike[str] | None = None,
    on_invalid: Literal["refuse", "skip"] = "refuse",
    no_answer: str | Sequence[str] = (),
    query: str | None = None,
) -> list[Example]:
    """Read and check the examples of files, of a data set on the Hub, of a query, or of data in memory.

    Raises InputError for input that cannot be used. docs/data.md describes the formats and options.
    """
    if query and not is_path(data):
        raise InputError("A query needs the address of a database.")
    source = Source(
        (os.fspath(data),) if is_path(data) else (),
        columns or {},
        None if contexts is None else os.fspath(contexts),
        on_invalid,
        (no_answer,) if isinstance(no_answer, str) else tuple(no_answer),
        query,
    )
    return list(_examples(tables_of(source if source.paths else data), source, Report()))


def read_questions(data: Readable) -> list[Question]:
    """Read one question for each row, in order. Ids and answers are ignored, and repeats are kept."""
    questions: list[Question] = []
    # The caller will lay the answers beside the rows in memory, so not even an empty one may be passed over.
    for name, read in tables_of(data):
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
    document: str | None = None


def iter_question_rows(data: Readable | Source, report: Report) -> Iterator[QuestionRow]:
    """Stream every row, repeats and faulty ones too. Answers are not looked at."""
    columns, contexts = _columns(data if isinstance(data, Source) else Source(()), report)
    columns.keeps_empty = True
    for name, read in tables_of(data):
        for row in read(columns, report):
            try:
                texts = _texts(row, contexts)
                question, fault = Question(_id(row, *texts), *texts), None
                document = _document(row, contexts)
            except InputError as error:
                question, fault, document = Question("", "", ""), str(error), None
            place, own = f"{name}, {row.place}", columns.others(row.given)
            yield QuestionRow(place, row.given, row.cells, own, question, fault, document)


def checked_question(question: Any, context: Any) -> Question:
    """Check two values as those of a file's row are checked."""
    return Question("", *_texts(Row(0, {"question": question, "context": context}), None))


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
    """Stream the examples of all the source's files. Memory holds their ids and the latest rows."""
    if source.questions is not None:
        yield from document_examples(source, report or Report())
    else:
        yield from _examples(tables_of(source), source, report or Report())


def _examples(tables: Tables, source: Source, report: Report) -> Iterator[Example]:
    if source.on_invalid not in ("refuse", "skip"):
        raise InputError(f"on_invalid must be 'refuse' or 'skip', not {source.on_invalid!r}")
    columns, contexts = _columns(source, report)
    markers, merger = answers.markers_with(source.no_answer), Merger(report)
    for table, read in tables:
        for row in read(columns, report):
            try:
                example = _example(row, contexts, columns, markers, report)
                complete = merger.add(example, "id" not in row.cells)
            except InputError as error:
                name = f", id {as_text(row.cells['id']).strip()[:80]!r}" if _has_id(row) else ""
                report.refuse_or_skip(f"{table}, {row.place}{name}: {error}.", source.on_invalid)
                continue
            if ANSWERED_BY in row.cells:
                report.model_answers += 1
            if complete:
                yield from complete
    if not merger.seen:
        names = ", ".join(table for table, _ in tables)
        raise InputError(" ".join([f"{names}: there are no usable questions.", *report.notes()]))
    yield from merger.rest()


def _columns(source: Source, report: Report) -> tuple[Columns, Contexts | None]:
    """Say which columns the source's files need, and open the documents that its questions name."""
    if not source.contexts:
        return Columns([("question",), ("context",)], source.columns), None
    columns = Columns([("question",), ("context_id", "context")], source.columns, SHARED_COLUMNS)
    return columns, Contexts(source.contexts, source.columns, report)


def _has_id(row: Row) -> bool:
    return isinstance(row.cells.get("id"), str | int | float)


def _texts(row: Row, contexts: Contexts | None) -> tuple[str, str]:
    """Check a row's question and its context."""
    if row.fault:
        raise InputError(row.fault)
    question = checked_text(row.cells.get("question"), "question", MAX_CONTEXT)
    context = contexts.find(row.cells) if contexts else row.cells.get("context")
    return question, checked_text(context, "context", MAX_CONTEXT)


def _document(row: Row, contexts: Contexts | None) -> str | None:
    return contexts.full_name(row.cells) if contexts else document_name(row.cells)


def _example(
    row: Row, contexts: Contexts | None, columns: Columns, markers: frozenset[str], report: Report
) -> Example:
    question, context = _texts(row, contexts)
    cells, own, document = row.cells, None, None
    # These conditions only save time: most rows of a large pool have our columns and no others.
    if len(row.given) != len(cells) or not OUR_NAMES.issuperset(cells):
        cells, own = tool_exports.with_answers(cells, report), columns.others(row.given) or None
    if contexts or "context_id" in cells or "title" in cells:
        document = _document(row, contexts)
    found, repairs, unplaced = answers.label(cells, context, markers=markers)
    aliases = answers.aliases(cells, found)
    if unplaced:
        aliases = tuple(dict.fromkeys((*aliases, *unplaced)))
    if aliases:
        refuse_surrogates("".join(aliases), "answer")
    name = _id(row, question, context)
    report.repairs += repairs
    report.unplaced += len(unplaced)
    return Example(name, question, context, found, aliases, own, document)


def _id(row: Row, question: str, context: str) -> str:
    if "id" in row.cells:
        return checked_text(row.cells["id"], "id", MAX_ID).strip()
    return "q" + digest(question, context)  # with a letter first, no spreadsheet takes it for a number
