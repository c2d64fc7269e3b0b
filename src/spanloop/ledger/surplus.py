"""Answers that came when the budget was spent."""

import time

from sqlalchemy import delete, insert, select

from spanloop.core.label import Entry
from spanloop.ledger.database import Transaction
from spanloop.ledger.labels import answers_from_json, answers_to_json
from spanloop.ledger.schema import surplus


def keep(db: Transaction, entry: Entry) -> None:
    """Keep an answer apart, in place of one that the same person gave to the question before."""
    remove(db, entry.question_id, entry.annotator)
    db.execute(
        insert(surplus).values(
            campaign=db.campaign,
            question_id=entry.question_id,
            annotator=entry.annotator,
            source=entry.source,
            answers=answers_to_json(entry.answers),
            seconds=entry.seconds,
            suggested=entry.suggested,
            token=entry.token,
            at=time.time(),
        )
    )


def remove(db: Transaction, question_id: int, annotator: str) -> None:
    db.execute(delete(surplus).where(surplus.c.question_id == question_id, surplus.c.annotator == annotator))


def entries(db: Transaction) -> list[Entry]:
    """Read them, the oldest first."""
    rows = db.execute(select(surplus).where(surplus.c.campaign == db.campaign).order_by(surplus.c.id))
    return [
        Entry(
            row.question_id,
            row.annotator,
            row.source,
            answers=answers_from_json(row.answers),
            seconds=row.seconds,
            suggested=row.suggested,
            token=row.token,
        )
        for row in rows
    ]
