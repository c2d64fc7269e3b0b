"""How far a batch has come, and why a person gets no question."""

import time
from dataclasses import dataclass

from sqlalchemy import bindparam, case, func, select

from spanloop.config import Config, Labels
from spanloop.ledger import Transaction, facts, leases
from spanloop.ledger.batches import Role
from spanloop.ledger.schema import asks, batches
from spanloop.phrases import counted


@dataclass(frozen=True)
class Progress:
    batch_id: int
    role: Role
    round: int
    opened_at: float
    closed_at: float | None
    done: int
    size: int

    def is_enough(self, settings: Labels) -> bool:
        overdue = settings.deadline and time.time() >= self.opened_at + settings.deadline.total_seconds()
        return self.done >= self.size * (settings.min_done if overdue else 1)


_newest = (
    select(batches.c.id)
    .where(batches.c.campaign == bindparam("campaign"))
    .order_by(batches.c.closed_at.is_not(None), batches.c.id.desc())
    .limit(1)
    .correlate(None)
)
_columns = (batches.c.id, batches.c.role, batches.c.round, batches.c.opened_at, batches.c.closed_at)
_PROGRESS = (
    select(*_columns, func.count(case((asks.c.needs == 0, 1))), func.count())
    .join(asks)
    .where(batches.c.id == func.coalesce(bindparam("id", type_=batches.c.id.type), _newest.scalar_subquery()))
    .group_by(batches.c.id)
)


def progress(db: Transaction, batch_id: int | None) -> Progress | None:
    """Of this batch, or else of the open one, or else of the last."""
    row = db.execute(_PROGRESS, {"id": batch_id, "campaign": db.campaign}).first()
    return None if row is None else Progress(*row)


def why_idle(
    db: Transaction, config: Config, annotator: str, labels_left: int, newest: Progress | None
) -> tuple[str, str]:
    """A heading, and what to do about it."""
    if not config.labels.asks_people:
        return "This campaign asks no people", "To label here, set `labels.source` to `queue`."
    if facts.get(db, "files") is None:
        return "The campaign has not started", "`spanloop run` opens the first batch."
    if not labels_left:
        return "The budget is spent", "To go on, raise `stop.max_labels` or `stop.max_cost`."
    if leases.best_open(db, annotator, None, (), (), ()):
        return "Others are on the last questions", "A question returns to the queue if they leave it."
    if newest is None or newest.closed_at:
        return "No batch is open", "A round may be training. `spanloop status` says what comes next."
    if left := newest.size - newest.done:
        return "You have done your part", f"The batch needs another person for {counted(left, 'question')}."
    return "The batch is done", "The next `spanloop run` goes on from here."
