"""Labels: append them, and read them back."""

import time
from collections.abc import Iterable
from typing import Any

from sqlalchemy import bindparam, func, insert, select, update

from spanloop.core.example import Answer
from spanloop.core.label import Entry, Label, current_labels, settle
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


def newest_id(db: Transaction) -> int:
    """Find the id of the campaign's last row. It is 0 before the first."""
    newest: int | None = db.scalar(select(func.max(labels.c.id)).where(labels.c.campaign == db.campaign))
    return newest or 0


def add(db: Transaction, entry: Entry) -> bool:
    """Append what someone says of an asked question. Callers go through `labels.gate`, which has the budget.

    It replaces what the same annotator said before. Returns False, and adds nothing, for a token that was
    seen before and for an entry that only repeats the current label.
    """
    if has_token(db, entry.token):
        return False
    current = current_labels(history(db, entry.question_id))
    if entry.source == "review":  # There is one review at a time, whoever made it.
        earlier = next((label for label in current if label.source == "review"), None)
    else:
        given = (label for label in current if label.source != "review")
        earlier = next((label for label in given if label.annotator == entry.annotator), None)
    if earlier and (earlier.kind, earlier.answers, earlier.aliases) == (
        entry.kind,
        entry.answers,
        entry.aliases,
    ):
        return False
    _append(
        db,
        entry.question_id,
        annotator=entry.annotator,
        source=entry.source,
        kind=entry.kind,
        answers=answers_to_json(entry.answers),
        aliases=list(entry.aliases),
        seconds=entry.seconds,
        suggested=entry.suggested,
        replaces=earlier.id if earlier else None,
        token=entry.token,
    )
    return True


def has_token(db: Transaction, token: str | None) -> bool:
    return bool(token and id_of_token(db, token))


def id_of_token(db: Transaction, token: str) -> int | None:
    """Find the label that a submission became."""
    row = db.execute(_OF_TOKEN, {"key": db.campaign, "token": token}).first()
    return None if row is None else row.id


def set_wanted(db: Transaction, question_id: int, wanted: int) -> None:
    """Change how many people should answer a question."""
    needs = settle(current_labels(history(db, question_id)), wanted).needs
    db.execute(_UPDATE_ASK, {"key": question_id, "wanted": wanted, "needs": needs})


def undo(db: Transaction, label: Label) -> None:
    """Take back a label that its annotator regrets. It is not paid for, and the question is open again."""
    _append(
        db, label.question_id, annotator=label.annotator, source=label.source, kind="undo", replaces=label.id
    )


def restore(db: Transaction, review: Label) -> None:
    """Let a review stand again, right after the undo of the one that replaced it. That costs nothing.

    The copy replaces the undo's row, which tells it from a new decision.
    """
    _append(
        db,
        review.question_id,
        annotator=review.annotator,
        source=review.source,
        kind=review.kind,
        answers=answers_to_json(review.answers),
        aliases=list(review.aliases),
        replaces=history(db, review.question_id)[-1].id,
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
    set_wanted(db, question_id, db.execute(_WANTED, {"key": question_id}).scalar_one())
