"""The campaign's budget, kept up to date for the labelling page without reading all labels each time."""

from dataclasses import dataclass, replace
from typing import Any

from spanloop.campaign.budget import Budget
from spanloop.campaign.spending import ITEMS, Cost, Spending
from spanloop.campaign.state import read_state
from spanloop.config import Config
from spanloop.ledger import Transaction, changes, labels


@dataclass(frozen=True)
class Allowance:
    config: Config
    stamp: tuple[Any, ...]
    spending: Spending  # As it was last read whole.
    spent: Cost
    seen: int  # The id of the last label that `spent` covers.

    @property
    def labels_left(self) -> int:
        return Budget(self.config.stop, self.config.labels, self.spending.price, self.spent).left


def allowance(db: Transaction, config: Config, before: Allowance | None) -> Allowance:
    """Update what is spent. Questions are priced one by one, so only those with new labels are read."""
    stamp = changes.cost_stamp(db)
    if before is None or before.config is not config or before.stamp != stamp:
        state = read_state(db, config)
        seen = max((label.id for label in state.labels.history), default=0)
        return Allowance(config, stamp, state.spending, state.spending.so_far, seen)
    changed, seen = changes.labelled_since(db, before.seen)
    if seen == before.seen:
        return before
    history = [label for question_id in changed for label in labels.history(db, question_id)]
    earlier = [label for label in history if label.id <= before.seen]
    new, old = (Spending(rows, (), (), before.spending.prices).so_far for rows in (history, earlier))
    return replace(before, spent=_moved(before.spent, old, new), seen=seen)


def _moved(spent: Cost, old: Cost, new: Cost) -> Cost:
    """Take some questions' old cost out of the whole, and put their new cost in."""
    items = None
    if spent.items and old.items and new.items:
        items = {item: spent.items[item] - old.items[item] + new.items[item] for item in ITEMS}
    return Cost(items, spent.labels - old.labels + new.labels, spent.seconds - old.seconds + new.seconds)
