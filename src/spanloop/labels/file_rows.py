"""What the rows of a returned file say."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from spanloop.core.annotators import annotator_name
from spanloop.core.errors import InputError
from spanloop.core.example import Answer, Question
from spanloop.core.label import Kind, Label, current_labels, labelled, settle
from spanloop.data import ANSWERED_BY, NO_ANSWER, Report, Row, read_rows, row_answers
from spanloop.data.cells import as_offset
from spanloop.data.predictions import is_edited
from spanloop.data.row import as_text
from spanloop.data.spans import INSIDE_A_WORD, NOT_FOUND
from spanloop.labels.file_ids import Asked
from spanloop.ledger import Transaction, batches, labels, pool

SKIP, BAD_QUESTION = "[skip]", "[bad question]"
MODEL_LABELLED = "model-labelled"  # Stands for the annotator of a machine label in an export.
MARKERS: dict[str, Kind] = {SKIP: "skip", BAD_QUESTION: "flag"}
# Such as 04/03/2019, Mar-19 or 4 March 2019; or 43528, the number that stands for it.
DATE = re.compile(r"(?=.*\d)(\d{1,4}|[A-Za-z]{3,9})([-/., ]+(\d{1,4}|[A-Za-z]{3,9})){1,2}|\d{5}")


class Saying(NamedTuple):
    kind: Kind
    spans: frozenset[Answer]

    @classmethod
    def of(cls, label: Label) -> "Saying":
        return cls(label.kind, frozenset(label.answers))


@dataclass(frozen=True)
class FilledRow:
    """A filled row."""

    place: str
    question_id: int
    kind: Kind
    answers: tuple[Answer, ...]
    annotator: str | None
    revision: int | None  # The question's last label when the file was exported; 0 before the first.
    exported: bool  # The row came with its answer, in an export of all labels.
    untouched: bool  # And that answer is still in it.
    occurrences: int  # Of a pasted text that no offset places.

    @property
    def saying(self) -> Saying:
        return Saying(self.kind, frozenset(self.answers))


@dataclass(frozen=True)
class Fault:
    place: str
    reason: str
    exported: bool


def read_filled_rows(
    db: Transaction, path: str | os.PathLike[str], report: Report
) -> Iterator[FilledRow | Fault]:
    """Read the answers in a file. Raises InputError if it cannot be read as a whole."""
    return filled_rows(db, read_rows(path, report))


def filled_rows(db: Transaction, rows: Iterable[Row]) -> Iterator[FilledRow | Fault]:
    """Find the question and the spans of each row that has an answer, or say why it cannot be used."""
    asked = Asked(pool.fetch(db, (ask.question_id for ask in batches.all_asks(db))))
    for row in rows:
        place = f"{row.place}, id {row.cells['id'][:80]!r}" if "id" in row.cells else row.place
        try:
            if row.fault:
                raise InputError(row.fault)
            if ANSWERED_BY in row.cells and row.cells.get("labelled_by") == MODEL_LABELLED:
                _refuse_if_edited(row)
                continue
            if ANSWERED_BY in row.cells:
                raise InputError("a model gave this answer, and only people's answers are labels")
            if _is_filled(row):
                question_id = asked.find(row)
                yield _entry(row, place, question_id, asked.questions[question_id], db)
        except InputError as error:
            yield Fault(place, _with_advice(str(error), row), "labelled_by" in row.cells)


def _refuse_if_edited(row: Row) -> None:
    """An export's machine labels come back with it, and are passed over. A correction must not be."""
    spans = row_answers(row, as_text(row.cells.get("context")))
    if spans is not None and is_edited(row.cells[ANSWERED_BY], spans):
        raise InputError("nobody was asked this question; take its correction in with `spanloop feedback`")


def _with_advice(reason: str, row: Row) -> str:
    if reason not in (NOT_FOUND, INSIDE_A_WORD):
        return reason
    if DATE.fullmatch(as_text(row.cells.get("answer")).strip()):
        return f"{reason}; if a spreadsheet made a date of it, format the column as text and paste it again"
    return f"{reason}; copy it from there, or write {NO_ANSWER}, {SKIP} or {BAD_QUESTION}"


def _is_filled(row: Row) -> bool:
    try:
        return row_answers(row, "") is not None
    except InputError:  # Any text is missing from an empty context.
        return True


def _entry(row: Row, place: str, question_id: int, question: Question, db: Transaction) -> FilledRow:
    cells, exported = row.cells, "labelled_by" in row.cells
    try:
        revision = as_offset(cells.get("revision"))
    except InputError:
        raise InputError("its revision was changed; leave that column as it was exported") from None
    annotator = annotator_name(as_text(cells["annotator"])) if "annotator" in cells else None
    if kind := MARKERS.get(as_text(cells.get("answer")).strip().lower()):
        return FilledRow(place, question_id, kind, (), annotator, revision, exported, False, 0)

    answers, occurrences = _spans(row, question.context)
    shown = _shown(question, labels.history(db, question_id), revision) if exported else None
    if shown and answers and answers[0] != shown[0] and "other_answers" in cells:
        # Whoever overwrites the answer does not mean to keep the old one's alternatives.
        answers, occurrences = _spans(_without(row, "other_answers"), question.context)
    untouched = shown is not None and set(answers) == set(shown)
    return FilledRow(
        place, question_id, "answer", answers, annotator, revision, exported, untouched, occurrences
    )


def _spans(row: Row, context: str) -> tuple[tuple[Answer, ...], int]:
    answers = row_answers(row, context) or ()
    if not answers or "answer" not in row.cells or not isinstance(row.cells["answer"], str | int | float):
        return answers, 0
    start = row.cells.get("answer_start")
    start = None if isinstance(start, list) or str(start).startswith("[") else as_offset(start)
    # One off is a count from 1. Further off, the offset is left from an answer that was overwritten.
    if start is not None and answers[0].start - 1 <= start <= answers[0].end:
        return answers, 0
    pasted = _without(row, "answer_start", "answer_end")
    everywhere = row_answers(_without(pasted, "other_answers"), context) or ()
    return tuple(dict.fromkeys(row_answers(pasted, context) or ())), len(everywhere)


def _without(row: Row, *names: str) -> Row:
    return replace(row, cells={name: value for name, value in row.cells.items() if name not in names})


def _shown(question: Question, history: Sequence[Label], revision: int | None) -> tuple[Answer, ...] | None:
    """The answers that an export of all labels gave at that revision."""
    before = [label for label in history if revision is None or label.id <= revision]
    gold = settle(current_labels(before), wanted=1).gold
    return labelled(question, gold).answers if gold else None
