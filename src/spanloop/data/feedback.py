"""Questions from production, some of which people have corrected."""

import re
from dataclasses import dataclass
from typing import Any

from spanloop.core.annotators import annotator_name
from spanloop.core.errors import InputError
from spanloop.core.example import Answer, Example
from spanloop.core.reporting import say
from spanloop.core.source import Source
from spanloop.data import answers
from spanloop.data.columns import plain_name
from spanloop.data.origins import Readable
from spanloop.data.predictions import is_edited
from spanloop.data.read import QuestionRow, iter_question_rows
from spanloop.data.report import Report
from spanloop.data.row import ANSWERED_BY, as_text, is_blank

# Names as `plain_name` gives them.
CORRECTION = re.compile(r"(user)?(corrections?|correct(ed)?(answer|text|span)|corrected)")
AUTHORS = ("annotator", "correctedby", "labelledby", "author")  # The best first.
MODEL_MARKS = {plain_name(ANSWERED_BY), "confidence", "needsreview"}  # Beside these, `answer` is a model's.


@dataclass(frozen=True)
class FeedbackRow:
    example: Example  # It has answers if the row has a correction,
    author: str | None  # and then an author.


def read_feedback(data: Readable | Source, annotator: str | None, report: Report) -> list[FeedbackRow]:
    """Read all rows. `annotator` is the author of the corrections whose rows name none."""
    rows = list(iter_question_rows(data, report))
    if not rows:
        raise InputError("The feedback holds no questions.")
    names = list(dict.fromkeys(plain_name(name) for row in rows for name in row.given))
    correction, is_models = next(filter(CORRECTION.fullmatch, names), None), not MODEL_MARKS.isdisjoint(names)
    found = []
    for row in rows:
        try:
            found.append(_feedback_row(row, correction, is_models, annotator))
        except InputError as error:
            if not (isinstance(data, Source) and data.on_invalid == "skip"):
                raise InputError(f"{row.place}: {error}. Nothing was taken in.") from None
            report.skip(f"{row.place}: {error}.")
    if is_models and not correction and all(row.author is None for row in found):
        say("The answers in this feedback are a model's. Put people's into a column named `correction`.")
    return found


def _feedback_row(
    row: QuestionRow, correction: str | None, is_models: bool, annotator: str | None
) -> FeedbackRow:
    if row.fault:
        raise InputError(row.fault)
    given = {plain_name(name): value for name, value in row.given.items() if not is_blank(value)}
    question = row.question
    if correction in given:
        spans = _spans({"answer": given[correction]}, question.context)
    elif ANSWERED_BY in row.cells:
        spans = _spans(row.cells, question.context)
        spans = spans if spans is not None and is_edited(row.cells[ANSWERED_BY], spans) else None
    else:
        spans = None if correction or is_models else _spans(row.cells, question.context)

    author = next((as_text(given[name]) for name in AUTHORS if name in given), annotator)
    if spans is not None and author is None:
        raise InputError("its correction has no author; add a column `author`, or give --annotator")
    own = {name: v for name, v in row.user_columns.items() if plain_name(name) not in (correction, *AUTHORS)}
    example = Example(question.id, question.question, question.context, spans, (), own or None, row.document)
    return FeedbackRow(example, annotator_name(author) if author is not None and spans is not None else None)


def _spans(cells: dict[str, Any], context: str) -> tuple[Answer, ...] | None:
    return answers.label(cells, context, resaved=True)[0]
