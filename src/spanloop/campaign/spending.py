"""What a campaign has spent, and on what."""

import math
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from spanloop.core.label import FREE_SOURCES, Entry, Label
from spanloop.core.price import Price
from spanloop.ledger.machine_answers import MachineAnswer

ITEMS = ("test", "training", "overlap", "skipped", "compute")


@dataclass(frozen=True, slots=True)
class Charge:
    at: float
    item: str
    amount: float
    seconds: float  # Of an annotator.
    is_label: bool  # A label bought, and not just time spent.
    is_measured: bool = False  # Its seconds were measured, and not assumed.


@dataclass(frozen=True)
class Cost:
    items: dict[str, float] | None  # By ITEMS. None: not priced.
    labels: int  # Bought.
    seconds: float  # Of annotators.
    measured_labels: int = 0  # Those whose time was measured.
    measured_seconds: float = 0
    assistant: float = 0  # It has a limit of its own, and so is not among the items.

    @property
    def measured_pace(self) -> float | None:
        """Seconds for a label, as far as they were measured. None: they are all assumed."""
        return self.measured_seconds / self.measured_labels if self.measured_labels else None

    @property
    def all_items(self) -> dict[str, float] | None:
        return (self.items or {}) | {"assistant": self.assistant} if self.assistant else self.items

    @property
    def total(self) -> float | None:
        return None if self.all_items is None else round(sum(self.all_items.values()), 6)

    @property
    def budgeted(self) -> float:
        """What counts towards `stop.max_cost`."""
        return round(sum((self.items or {}).values()), 6)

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
        assistant: Sequence[MachineAnswer] = (),
    ) -> None:
        """Price all that was done. `compute` holds when each piece of computing began, and its seconds."""
        self.prices = prices
        self._assistant = [answer for answer in assistant if answer.cost]
        # The first price also covers all that came before it. One that is deleted later ends there.
        self._label_prices = list(dropwhile(lambda price: not price.covers_labels, prices))
        self._compute_prices = list(dropwhile(lambda price: price.compute_per_hour is None, prices))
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
            sum(charge.is_label for charge in charges if charge.is_measured),
            sum(charge.seconds for charge in charges if charge.is_measured),
            round(math.fsum(answer.cost for answer in self._assistant if answer.at <= moment), 6),
        )

    @property
    def prices_labels(self) -> bool:
        """Have labels ever had a price? Without one, the cost is that of computing at most."""
        return bool(self._label_prices)

    @property
    def price(self) -> Price:
        """The price of what is bought next."""
        return self.prices[-1]

    def _label_charges(self, history: Sequence[Label], test_questions: Collection[int]) -> list[Charge]:
        undone = {label.replaces for label in history if label.kind == "undo"}
        paid: dict[int, set[str]] = {}
        answered: dict[int, set[str]] = {}  # By question: the people whose answers count at that time.
        charges = []
        for label in history:
            others = answered.setdefault(label.question_id, set())
            if label.source != "review":
                others.discard(label.annotator)
            if label.source in FREE_SOURCES or label.kind in ("undo", "retract"):
                continue
            # A person is paid once for a question: a correction, like a review, costs only its time.
            annotators = paid.setdefault(label.question_id, set())
            is_label = label.kind == "answer" and label.source != "review"
            is_label = is_label and label.id not in undone and label.annotator not in annotators
            item = "test" if label.question_id in test_questions else "training"
            if label.kind != "answer":
                item = "skipped"
            elif is_label and others:
                item = "overlap"
            if label.kind == "answer" and label.source != "review":
                others.add(label.annotator)
            if is_label:
                annotators.add(label.annotator)
            price = _in_force(self._label_prices, label.at) or self.prices[-1]
            seconds = label.seconds
            if seconds is None:
                seconds = price.seconds_per_label if is_label else 0
            amount = price.of_work(int(is_label), seconds)
            charges.append(Charge(label.at, item, amount, seconds, is_label, label.seconds is not None))
        return charges

    def _compute_cost(self, at: float, seconds: float) -> float:
        price = _in_force(self._compute_prices, at)
        return price.of_compute(seconds) if price else 0


def _in_force(prices: Sequence[Price], moment: float) -> Price | None:
    """Find the price at a moment. Before the first, that one holds."""
    return prices[max(bisect_right(prices, moment, key=lambda price: price.since) - 1, 0)] if prices else None


def is_new_label(entry: Entry, history: Sequence[Label]) -> bool:
    """Would this entry be charged as a label, after all that was said of its question?"""
    if entry.kind != "answer" or entry.source in ("review", *FREE_SOURCES):
        return False
    undone = {label.replaces for label in history if label.kind == "undo"}
    given = (label for label in history if label.annotator == entry.annotator and label.id not in undone)
    return not any(label.kind == "answer" and label.source != "review" for label in given)
