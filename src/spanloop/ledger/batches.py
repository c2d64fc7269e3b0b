"""Batches, and the questions asked in them."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from sqlalchemy import bindparam, case, func, insert, select, update

from spanloop.core.prediction import Span
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import asks, batches, questions

Role = Literal["train", "test", "probe"]


@dataclass(frozen=True)
class TrainingDetails:
    role: ClassVar[Role] = "train"
    strategy: str = "random"  # The one that chose the questions.
    seconds: float = 0  # Of choosing them.


@dataclass(frozen=True)
class HoldoutDetails:
    role: ClassVar[Role] = "test"
    size: int = 0  # The size that the test set was meant to have with this batch.
    by_document: bool = False  # It was drawn from whole documents.


@dataclass(frozen=True)
class ProbeDetails:
    """A probe is a sample of new questions that shows whether a stopped campaign should reopen."""

    role: ClassVar[Role] = "probe"
    set: str  # The name that it is scored under.
    after: int  # It was drawn from the questions with higher ids.
    labels: int  # The training labels that the campaign had by then.
    known_passages: bool  # Its passages may have been trained on, and stay in the pool.
    worse: bool | None = None  # Did the champion do worse on it than on the test set? None: not judged yet.
    reason: str | None = None
    by_document: bool = False


Details = TrainingDetails | HoldoutDetails | ProbeDetails
_DETAILS: dict[Role, type[Details]] = {
    "train": TrainingDetails,
    "test": HoldoutDetails,
    "probe": ProbeDetails,
}
D = TypeVar("D", bound=Details, covariant=True)
K = TypeVar("K", bound=Details)


@dataclass(frozen=True)
class Batch(Generic[D]):
    id: int
    round: int
    details: D
    opened_at: float
    closed_at: float | None  # The loop has gone on. Late answers still count.

    @property
    def role(self) -> Role:
        return self.details.role


@dataclass(frozen=True)
class BatchProgress:
    batch_id: int
    role: Role
    round: int
    opened_at: float
    closed_at: float | None
    done: int  # Questions that need nobody any more.
    size: int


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
    held: bool  # Test data, or on a test passage.
    erased: bool


def of_kind(among: Sequence[Batch[Any]], kind: type[K]) -> list[Batch[K]]:
    """Pick the batches that have this kind of details."""
    return [batch for batch in among if isinstance(batch.details, kind)]


def read_details(role: Role, stored: dict[str, Any]) -> Details:
    return _DETAILS[role](**stored)


def open_batch(db: Transaction, round_number: int, requests: Sequence[Request], details: Details) -> int:
    batch = {
        "role": details.role,
        "round": round_number,
        "details": asdict(details),
        "opened_at": time.time(),
    }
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


def set_details(db: Transaction, batch_id: int, details: Details) -> None:
    db.execute(update(batches).where(batches.c.id == batch_id).values(details=asdict(details)))


def all_batches(db: Transaction) -> list[Batch[Details]]:
    rows = db.execute(select(batches).where(batches.c.campaign == db.campaign).order_by(batches.c.id))
    return [
        Batch(row.id, row.round, read_details(row.role, row.details), row.opened_at, row.closed_at)
        for row in rows
    ]


# Built once, since the labelling page runs it for every label.
_newest = (
    select(batches.c.id)
    .where(batches.c.campaign == bindparam("campaign"))
    .order_by(batches.c.closed_at.is_not(None), batches.c.id.desc())
    .limit(1)
    .correlate(None)
)
_PROGRESS = (
    select(
        *(batches.c.id, batches.c.role, batches.c.round, batches.c.opened_at, batches.c.closed_at),
        func.count(case((asks.c.needs == 0, 1))),
        func.count(asks.c.question_id),
    )
    .outerjoin(asks)
    .where(batches.c.id == func.coalesce(bindparam("id", type_=batches.c.id.type), _newest.scalar_subquery()))
    .group_by(batches.c.id)
)


def progress(db: Transaction, batch_id: int | None = None) -> BatchProgress | None:
    """Count what is done of this batch, or else of the open one, or else of the last."""
    row = db.execute(_PROGRESS, {"id": batch_id, "campaign": db.campaign}).first()
    return None if row is None else BatchProgress(*row)


def all_asks(db: Transaction) -> list[Ask]:
    """Read the asked questions, in the order in which they were asked."""
    columns = (asks.c.question_id, asks.c.batch_id, asks.c.wanted, asks.c.needs, questions.c.passage)
    query = select(*columns, questions.c.held, questions.c.text == "").select_from(
        asks.join(batches).join(questions)
    )
    rows = db.execute(
        query.where(batches.c.campaign == db.campaign).order_by(asks.c.batch_id, asks.c.position)
    )
    return [Ask(*row) for row in rows]
