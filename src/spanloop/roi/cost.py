"""What a campaign has spent, and on what."""

import math
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from spanloop.label import Label
from spanloop.ledger.prices import Price

ITEMS = ("test", "training", "overlap", "skipped", "compute")


@dataclass(frozen=True, slots=True)
class Charge:
    at: float
    item: str
    amount: float
    seconds: float  # Of an annotator.
    is_label: bool  # A label bought, and not just time spent.


@dataclass(frozen=True)
class Cost:
    items: dict[str, float] | None  # By ITEMS. None: not priced.
    labels: int  # Bought.
    seconds: float  # Of annotators.

    @property
    def total(self) -> float | None:
        return None if self.items is None else round(sum(self.items.values()), 6)

    @property
    def pace(self) -> float | None:
        """Seconds for a label, with the time lost on skips and corrections."""
        return self.seconds / self.labels if self.labels else None


class Spending:
    def __init__(
        self,
        history: Sequence[Label],
        test_questions: Collection[int],
        compute: Sequence[tuple[float, float]],
        prices: Sequence[Price],
    ) -> None:
        """`compute` holds when each piece of computing began, and its seconds."""
        self._now = prices[-1]
        self._label_prices = [p for p in prices if p.per_label is not None or p.per_hour is not None]
        self._compute_prices = [p for p in prices if p.compute_per_hour is not None]
        self._charges = self._label_charges(history, test_questions) + [
            Charge(at, "compute", self._compute_cost(at, seconds), 0, False) for at, seconds in compute
        ]
        self.so_far = self.until(math.inf)

    def until(self, moment: float) -> Cost:
        charges = [charge for charge in self._charges if charge.at <= moment]
        items = {item: round(math.fsum(c.amount for c in charges if c.item == item), 6) for item in ITEMS}
        return Cost(
            items if self._label_prices or self._compute_prices else None,
            sum(charge.is_label for charge in charges),
            sum(charge.seconds for charge in charges),
        )

    @property
    def pace(self) -> float:
        """The seconds that the next label is expected to take."""
        return self.so_far.pace or self._now.seconds_per_label

    @property
    def next_label(self) -> float | None:
        """What the next label is expected to cost."""
        if not self._label_prices:
            return None
        price = self._label_prices[-1]
        return (price.per_label or 0) + (price.per_hour or 0) * self.pace / 3600

    def _label_charges(self, history: Sequence[Label], test_questions: Collection[int]) -> list[Charge]:
        undone = {label.replaces for label in history if label.kind == "undo"}
        paid: dict[int, set[str]] = {}
        charges = []
        for label in history:
            if label.source == "existing" or label.kind in ("undo", "retract"):
                continue
            # A person is paid once for a question: a correction, like a review, costs only its time.
            annotators = paid.setdefault(label.question_id, set())
            is_label = label.kind == "answer" and label.source != "review"
            is_label = is_label and label.id not in undone and label.annotator not in annotators
            item = "test" if label.question_id in test_questions else "training"
            if label.kind != "answer":
                item = "skipped"
            elif is_label and annotators and label.replaces is None:
                item = "overlap"
            if is_label:
                annotators.add(label.annotator)
            price = _in_force(self._label_prices, label.at) or self._now
            seconds = label.seconds if label.seconds is not None else price.seconds_per_label * is_label
            amount = (price.per_label or 0) * is_label + (price.per_hour or 0) * seconds / 3600
            charges.append(Charge(label.at, item, amount, seconds, is_label))
        return charges

    def _compute_cost(self, at: float, seconds: float) -> float:
        price = _in_force(self._compute_prices, at)
        return (price.compute_per_hour or 0) * seconds / 3600 if price else 0


def _in_force(prices: Sequence[Price], moment: float) -> Price | None:
    """The first price also covers all that came before it."""
    return prices[max(bisect_right(prices, moment, key=lambda price: price.since) - 1, 0)] if prices else None
