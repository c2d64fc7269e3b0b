"""Labels: append them, and read them back."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import bindparam, insert, select, update

from spanloop.core.example import Answer
from spanloop.core.label import Kind, Label, LabelSource, current_labels, settle
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import asks, labels

# Built once: building a statement takes longer than running it, and people wait for these.
_OF_CAMPAIGN = select(labels).where(labels.c.campaign == bindparam("key")).order_by(labels.c.id)
_OF_QUESTION = select(labels).where(labels.c.question_id == bindparam("key")).order_by(labels.c.id)
_OF_TOKEN = _OF_CAMPAIGN.where(labels.c.token == bindparam("token"))
_INSERT = insert(labels)
_WANTED = select(asks.c.wanted).where(asks.c.question_id == bindparam("key"))
_UPDATE_ASK = update(asks).where(asks.c.question_id == bindparam("key"))


def answers_to_json(answers: Iterable[Answer] | None) -> list[list[Any]]:
    return [[answer.text, answer.start] for answer in answers or ()]


def answers_from_json(pairs: list[list[Any]]) -> tuple[Answer, ...]:
    return tuple(Answer(text, start) for text, start in pairs)


def history(db: Transaction, question_id: int | None = None) -> list[Label]:
    """Every row of the campaign or of one question, the oldest first, replaced ones included."""
    query, key = (_OF_CAMPAIGN, db.campaign) if question_id is None else (_OF_QUESTION, question_id)
    return [
        Label(
            row.id,
            row.question_id,
            row.annotator,
            row.source,
            row.kind,
            answers_from_json(row.answers),
            tuple(row.aliases),
            row.seconds,
            row.suggested,
            row.replaces,
            row.at,
        )
        for row in db.execute(query, {"key": key})
    ]


def annotators(db: Transaction) -> list[str]:
    names = select(labels.c.annotator).where(labels.c.campaign == db.campaign).distinct()
    return list(db.execute(names).scalars())


def add(
    db: Transaction,
    question_id: int,
    annotator: str,
    source: LabelSource,
    *,
    kind: Kind = "answer",
    answers: Sequence[Answer] = (),
    aliases: Sequence[str] = (),
    seconds: float | None = None,
    suggested: bool = False,
    token: str | None = None,
) -> bool:
    """Record what someone says of an asked question; an answer without spans is "no answer".

    It replaces what the same annotator said before. Returns False, and adds nothing, for a token that was
    seen before and for a label that only repeats the current one.
    """
    if token and db.execute(_OF_TOKEN, {"key": db.campaign, "token": token}).first():
        return False
    current = current_labels(history(db, question_id))
    reviewing = source == "review"
    # There is one review at a time, whoever made it, and it leaves the reviewer's own label in place.
    earlier = next(
        (
            label
            for label in current
            if (label.source == "review") == reviewing and (reviewing or label.annotator == annotator)
        ),
        None,
    )
    if earlier and (earlier.kind, earlier.answers, earlier.aliases) == (kind, tuple(answers), tuple(aliases)):
        return False
    _append(
        db,
        question_id,
        annotator=annotator,
        source=source,
        kind=kind,
        answers=answers_to_json(answers),
        aliases=list(aliases),
        seconds=seconds,
        suggested=suggested,
        replaces=earlier.id if earlier else None,
        token=token,
    )
    return True


def undo(db: Transaction, label: Label) -> None:
    """Take back a label that its annotator regrets. It is not paid for, and the question is open again."""
    _append(
        db, label.question_id, annotator=label.annotator, source=label.source, kind="undo", replaces=label.id
    )


def retract(db: Transaction, label: Label, ask_again: bool) -> None:
    """Withdraw a current label. It stays paid for."""
    if not ask_again and label.source != "review":
        db.execute(_UPDATE_ASK, {"key": label.question_id, "wanted": 0})
    _append(
        db,
        label.question_id,
        annotator=label.annotator,
        source=label.source,
        kind="retract",
        replaces=label.id,
    )


def _append(db: Transaction, question_id: int, **values: Any) -> None:
    row = {"answers": [], "aliases": [], "suggested": False, "at": time.time(), **values}
    db.execute(_INSERT, {"campaign": db.campaign, "question_id": question_id, **row})
    wanted = db.execute(_WANTED, {"key": question_id}).scalar_one()
    needs = settle(current_labels(history(db, question_id)), wanted).needs
    db.execute(_UPDATE_ASK, {"key": question_id, "needs": needs})
