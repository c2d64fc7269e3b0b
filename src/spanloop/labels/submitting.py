"""Hand questions to a program, and take its people's answers back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from spanloop.campaign import OpenCampaign
from spanloop.campaign.events import announce_if_labelled
from spanloop.campaign.situation import surplus_warning
from spanloop.core.annotators import annotator_name, person
from spanloop.core.errors import InputError
from spanloop.core.example import Answer, Question
from spanloop.core.label import current_labels
from spanloop.core.phrases import counted
from spanloop.core.reporting import warn
from spanloop.data import NO_ANSWER, Row
from spanloop.data.row import as_text, is_blank
from spanloop.labels.file_import import store_rows
from spanloop.labels.file_rows import Fault, FilledRow, filled_rows
from spanloop.labels.handout import handout
from spanloop.ledger import labels, pool

FAULTS_NAMED = 5


@dataclass(frozen=True)
class Submitted:
    """What became of the answers of one call."""

    new: int
    corrected: int  # They replace an earlier answer, or overrule other people's.
    unchanged: int
    over_budget: int  # They are kept apart, unused and uncharged.


def pending_questions(campaign: OpenCampaign, annotator: str | None) -> list[Question]:
    """List the open questions that the budget pays for, without those that `annotator` has answered."""
    with campaign.ledger.read() as db:
        ids = list(handout(db, campaign.config)) if campaign.config.labels.asks_people else []
        if annotator is not None:
            name = person(annotator_name(annotator))
            given = current_labels(labels.history(db))
            answered = {label.question_id for label in given if person(label.annotator) == name}
            ids = [question_id for question_id in ids if question_id not in answered]
        return list(pool.fetch(db, ids).values())


def submit_answers(campaign: OpenCampaign, answers: Mapping[Any, Any], annotator: str) -> Submitted:
    """Store one person's answers by question id, as `import` would. If any is faulty, none is stored."""
    name = annotator_name(annotator)
    if not hasattr(answers, "items"):
        raise InputError("Give the answers as a dict from each question's id to its answer.")
    history = campaign.started().labels.history
    given = [_row(number, *pair) for number, pair in enumerate(answers.items(), 1)]
    with campaign.ledger.read() as db:
        rows = list(filled_rows(db, given))
    _refuse_faults(list(_faults(given, rows)))
    # Unlike a file that was exported days ago, the caller speaks knowing all labels so far.
    newest = max((label.id for label in history), default=0)
    current = [replace(row, revision=newest) for row in rows if isinstance(row, FilledRow)]
    stored = store_rows(campaign, current, name, "python")
    for note in stored.notes:
        warn(note)
    announce_if_labelled(campaign)
    counts = stored.counts
    if counts["surplus"]:
        warn(surplus_warning(campaign.state().labels))
    return Submitted(
        counts["new"], counts["corrected"] + counts["reviewed"], counts["unchanged"], counts["surplus"]
    )


def _row(number: int, question_id: object, answer: object) -> Row:
    row = Row(number, {"id": as_text(question_id).strip()}, "answer")
    if answer is None:
        row.cells["answer"] = NO_ANSWER
    elif isinstance(answer, Answer) and not is_blank(answer.text):
        row.cells |= {"answer": answer.text, "answer_start": answer.start}
    elif isinstance(answer, str | Real) and not isinstance(answer, bool) and not is_blank(answer):
        row.cells["answer"] = answer if isinstance(answer, str) else as_text(answer)
    else:
        row.fault = "give a text from the context, an Answer, or None if the context has no answer"
    return row


def _faults(given: list[Row], rows: list[FilledRow | Fault]) -> Iterator[Fault]:
    """Name the rows that cannot be used. A program is held to its offsets, where a spreadsheet is not."""
    by_question: dict[int, FilledRow] = {}
    for source, row in zip(given, rows, strict=True):
        if isinstance(row, Fault):
            yield row
        elif "answer_start" in source.cells and row.occurrences:
            yield Fault(row.place, "its text does not stand at its start", False)
        elif (first := by_question.setdefault(row.question_id, row)).saying != row.saying:
            yield Fault(row.place, f"{first.place} answers it differently", False)


def _refuse_faults(faults: list[Fault]) -> None:
    if faults:
        named = "".join(f"\n{fault.place}: {fault.reason}." for fault in faults[:FAULTS_NAMED])
        raise InputError(
            f"Nothing was stored, because {counted(len(faults), 'answer')} cannot be used:{named}"
        )
