"""What has changed since an earlier look, for a reader that must not read everything each time."""

from typing import Any

from sqlalchemy import bindparam, func, select

from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import batches, forgotten, labels, prices, rounds

_COST_STAMP = select(
    *(
        select(summary).where(table.c.campaign == bindparam("campaign")).scalar_subquery()
        for table, summary in (
            (rounds, func.sum(rounds.c.seconds)),
            (batches, func.count()),
            (prices, func.count()),
            (forgotten, func.count()),
        )
    )
)
_NEWER = select(labels.c.id, labels.c.question_id, labels.c.campaign).where(labels.c.id > bindparam("seen"))


def cost_stamp(db: Transaction) -> tuple[Any, ...]:
    """A value that changes with all that moves the cost, other than a new label."""
    return tuple(db.execute(_COST_STAMP, {"campaign": db.campaign}).one())


def labelled_since(db: Transaction, label_id: int) -> tuple[set[int], int]:
    """Find the questions that have a label newer than this one. Also returns the id of the newest label."""
    rows = db.execute(_NEWER, {"seen": label_id}).all()
    changed = {row.question_id for row in rows if row.campaign == db.campaign}
    return changed, max((row.id for row in rows), default=label_id)
