"""The one way into the ledger for a label that costs anything: past the budget."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from spanloop.campaign.accounts import read_spending
from spanloop.campaign.budget import Budget
from spanloop.campaign.spending import ITEMS, Cost, Spending, is_new_label
from spanloop.campaign.state import read_labels
from spanloop.config import Config
from spanloop.core.label import Entry
from spanloop.ledger import Transaction, changes, forgetting, labels, prices, surplus

# "bought": a new label. "stored": a correction, a review or a skip, which costs only its time.
# "surplus": the budget is spent, and it is kept apart. "erased": its question was forgotten, and so is it.
Admission = Literal["bought", "stored", "repeated", "surplus", "erased"]


@dataclass(frozen=True)
class _Tally:
    stamp: tuple[Any, ...]
    spending: Spending  # As it was last read whole.
    spent: Cost
    seen: int  # The id of the last label that `spent` covers.


class Gate:
    """Checks entries against the budget, and keeps what is spent up to date without reading all labels.

    Make a new one after a transaction that it saw was rolled back.
    """

    def __init__(self, config: Config) -> None:
        self._config = config
        self._tally: _Tally | None = None

    def admit(self, db: Transaction, entry: Entry) -> Admission:
        """Store an entry as a label if the budget pays for it, and else keep it apart."""
        if forgetting.is_erased(db, entry.question_id):
            return "erased"
        if labels.has_token(db, entry.token):
            return "repeated"
        prices.record(db, self._config.labels.price)
        budget, history = self.budget(db), labels.history(db, entry.question_id)
        is_new = is_new_label(entry, history)
        # The time of a label that was undone has been paid, and must not keep it from being given again.
        is_redone = any(label.kind == "undo" and label.annotator == entry.annotator for label in history)
        if is_new and (budget.without_time if is_redone else budget).is_spent:
            surplus.keep(db, entry)
            return "surplus"

        # Nobody can know how long work will take. What passes the limit is not charged.
        seconds = budget.price.seconds_per_label if entry.seconds is None and is_new else entry.seconds
        if seconds is not None and seconds > (paid := budget.seconds_paid_for(int(is_new))):
            entry = replace(entry, seconds=paid)
        if not labels.add(db, entry):
            return "repeated"
        if entry.source != "review":
            surplus.remove(db, entry.question_id, entry.annotator)
        return "bought" if is_new else "stored"

    def budget(self, db: Transaction) -> Budget:
        """Read what is left now. Open questions are not set aside in it."""
        self._tally = tally = self._updated(db, self._tally)
        return Budget(self._config.stop, self._config.labels, tally.spending.price, tally.spent)

    def _updated(self, db: Transaction, before: _Tally | None) -> _Tally:
        """Update a tally. Questions are priced one by one, so only those with new labels are read."""
        stamp = changes.cost_stamp(db)
        if before is None or before.stamp != stamp:
            spending = read_spending(db, self._config, read_labels(db))
            return _Tally(stamp, spending, spending.so_far, labels.newest_id(db))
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
