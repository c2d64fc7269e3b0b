"""How many more labels the budget pays for, kept up to date without reading all labels each time."""

import math
import sys
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import bindparam, func, select

from spanloop.config import Config
from spanloop.ledger import Transaction, labels, schema
from spanloop.ledger.prices import Price
from spanloop.roi import budget
from spanloop.roi.cost import ITEMS, Cost, Spending
from spanloop.state import State

# Changes with all that moves the cost other than a new label.
_STAMP = select(
    *(
        select(summary).where(table.c.campaign == bindparam("campaign")).scalar_subquery()
        for table, summary in (
            (schema.rounds, func.sum(schema.rounds.c.seconds)),
            (schema.batches, func.count()),
            (schema.prices, func.count()),
            (schema.forgotten, func.count()),
        )
    )
)
_NEWER = select(schema.labels.c.id, schema.labels.c.question_id, schema.labels.c.campaign).where(
    schema.labels.c.id > bindparam("seen")
)


@dataclass(frozen=True)
class Allowance:
    config: Config
    stamp: tuple[Any, ...]
    prices: list[Price]
    next_label: float | None  # Its expected cost.
    spent: Cost
    seen: int  # The id of the last label that `spent` covers.

    @property
    def labels_left(self) -> int:
        """Zero exactly when a limit has been reached. Open questions are not taken off."""
        stop = self.config.stop
        if budget.is_spent(self.config, self.spent):
            return 0
        left = sys.maxsize if stop.max_labels is None else stop.max_labels - self.spent.labels
        if stop.max_cost is not None and self.next_label:
            money = stop.max_cost - (self.spent.total or 0)
            left = min(left, max(math.floor(money / self.next_label + 1e-6), 1))
        return left


def allowance(db: Transaction, config: Config, before: Allowance | None) -> Allowance:
    """A question's labels are priced without regard to any other's, so only changed questions are read."""
    stamp = tuple(db.execute(_STAMP, {"campaign": db.campaign}).one())
    if before is None or before.config is not config or before.stamp != stamp:
        state = State(db, config)
        seen = state.history[-1].id if state.history else 0
        return Allowance(config, stamp, state.prices, state.spending.next_label, state.spending.so_far, seen)
    rows = db.execute(_NEWER, {"seen": before.seen}).all()
    if not rows:
        return before
    changed = {row.question_id for row in rows if row.campaign == db.campaign}
    history = [label for question_id in changed for label in labels.history(db, question_id)]
    earlier = [label for label in history if label.id <= before.seen]
    new, old = (Spending(own, (), (), before.prices).so_far for own in (history, earlier))
    return replace(before, spent=_moved(before.spent, old, new), seen=max(row.id for row in rows))


def _moved(spent: Cost, old: Cost, new: Cost) -> Cost:
    items = None
    if spent.items and old.items and new.items:
        items = {item: spent.items[item] - old.items[item] + new.items[item] for item in ITEMS}
    return Cost(items, spent.labels - old.labels + new.labels, spent.seconds - old.seconds + new.seconds)
