"""Questions from production, some of which people have corrected."""

from dataclasses import dataclass
from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.core.source import Source
from spanloop.data import answers
from spanloop.data.columns import plain_name
from spanloop.data.read import QuestionRow, Readable, iter_question_rows
from spanloop.data.report import Report
from spanloop.data.row import ANSWERED_BY, as_text, is_blank

# As `plain_name` gives them, best first.
CORRECTION = ("correction", "correctedanswer", "correctanswer")
AUTHOR = ("annotator", "author", "correctedby", "labelledby", "user")


@dataclass(frozen=True)
class FeedbackRow:
    place: str
    example: Example  # It has answers if the row has a correction.
    author: str | None


def read_feedback(data: Readable | Source, report: Report) -> list[FeedbackRow]:
    """Read all rows. A file with a column of corrections has none elsewhere: its `answer` is the model's."""
    rows = list(iter_question_rows(data, report))
    if not rows:
        raise InputError("The feedback holds no questions.")
    names = {plain_name(name) for row in rows for name in row.given}
    correction, author = (next(filter(names.__contains__, known), None) for known in (CORRECTION, AUTHOR))
    found = []
    for row in rows:
        try:
            found.append(_feedback_row(row, correction, author))
        except InputError as error:
            if not (isinstance(data, Source) and data.on_invalid == "skip"):
                raise InputError(f"{row.place}: {error}. Nothing was taken in.") from None
            report.skip(f"{row.place}: {error}.")
    return found


def _feedback_row(row: QuestionRow, correction: str | None, author: str | None) -> FeedbackRow:
    if row.fault:
        raise InputError(row.fault)
    given = {plain_name(name): value for name, value in row.given.items() if not is_blank(value)}
    cells: dict[str, Any] = row.cells
    if correction:
        cells = {"answer": given[correction]} if correction in given else {}
    elif ANSWERED_BY in cells:  # A model's answer is no label, unless a person has put their name to it.
        # The offset is still that of the model's answer, and only decides between equal stretches.
        cells = cells if author in given else {}
    question = row.question
    spans, _ = answers.label(cells, question.context, resaved=True)
    own = {
        name: value
        for name, value in row.user_columns.items()
        if plain_name(name) not in (correction, author)
    }
    example = Example(question.id, question.question, question.context, spans, columns=own or None)
    return FeedbackRow(row.place, example, as_text(given[author]) if author in given else None)
