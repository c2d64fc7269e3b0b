"""Batches, and the questions asked in them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import bindparam, insert, select, update

from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import asks, batches, questions
from spanloop.reader.prediction import Span

# A probe is a sample of new questions that shows whether a stopped campaign should reopen.
Role = Literal["train", "test", "probe"]


@dataclass(frozen=True)
class Batch:
    id: int
    role: Role
    round: int
    details: dict[str, Any]
    opened_at: float
    closed_at: float | None  # The loop has gone on. Late answers still count.


@dataclass(frozen=True, slots=True)
class Request:
    """A question to put into a batch."""

    question_id: int
    score: float | None = None
    wanted: int = 1
    suggestions: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Ask:
    question_id: int
    batch_id: int
    wanted: int
    needs: int
    passage: int
    held: bool


def open_batch(
    db: Transaction, role: Role, round_number: int, requests: Sequence[Request], details: dict[str, Any]
) -> int:
    batch = {"role": role, "round": round_number, "details": details, "opened_at": time.time()}
    batch_id: int = db.scalar(insert(batches).values(campaign=db.campaign, **batch).returning(batches.c.id))
    rows = [
        {
            "question_id": request.question_id,
            "batch_id": batch_id,
            "position": position,
            "score": request.score,
            "suggestions": [[span.text, span.start, span.probability] for span in request.suggestions],
            "wanted": request.wanted,
            "needs": request.wanted,
        }
        for position, request in enumerate(requests)
    ]
    if rows:
        db.execute(insert(asks), rows)
        asked = update(questions).where(questions.c.id == bindparam("asked_id")).values(asked=True)
        db.execute(asked, [{"asked_id": request.question_id} for request in requests])
    return batch_id


def close(db: Transaction, batch_id: int) -> None:
    still_open = update(batches).where(batches.c.id == batch_id, batches.c.closed_at.is_(None))
    db.execute(still_open.values(closed_at=time.time()))


def note(db: Transaction, batch: Batch, details: dict[str, Any]) -> None:
    db.execute(update(batches).where(batches.c.id == batch.id).values(details=batch.details | details))


def all_batches(db: Transaction) -> list[Batch]:
    rows = db.execute(select(batches).where(batches.c.campaign == db.campaign).order_by(batches.c.id))
    return [Batch(row.id, row.role, row.round, row.details, row.opened_at, row.closed_at) for row in rows]


def all_asks(db: Transaction) -> list[Ask]:
    """In the order in which they were asked."""
    columns = (asks.c.question_id, asks.c.batch_id, asks.c.wanted, asks.c.needs, questions.c.passage)
    query = select(*columns, questions.c.held).select_from(asks.join(batches).join(questions))
    rows = db.execute(
        query.where(batches.c.campaign == db.campaign).order_by(asks.c.batch_id, asks.c.position)
    )
    return [Ask(*row) for row in rows]
