"""What is left of the budget, and what further labels will cost."""

import math
import sys
from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from spanloop.campaign.spending import Cost
from spanloop.config import Labels, Stop
from spanloop.core.phrases import counted, duration, money
from spanloop.core.price import Price

Limit = Literal["max_labels", "max_cost"]


class Room(NamedTuple):
    labels: int
    limit: Limit | None  # The key under `stop` that sets it. None: there is no limit.


@dataclass(frozen=True)
class Budget:
    stop: Stop
    settings: Labels
    price: Price
    spent: Cost
    reserved: int = 0  # The most labels that the open questions may still take.
    round_seconds: float = 0  # The compute time that one more batch is expected to take.

    @property
    def left(self) -> int:
        """The labels that the limits still pay for. Answers to open questions come out of these."""
        return self._labels_within(0, 0).labels

    @property
    def is_spent(self) -> bool:
        """Is a limit reached? Then not even open questions are handed out."""
        return self.left == 0

    @property
    def room(self) -> Room:
        """The labels left for new questions, once the open ones and a round of training are paid for."""
        return self._labels_within(self.reserved, self.price.of_compute(self.round_seconds))

    def _labels_within(self, labels_set_aside: int, money_set_aside: float) -> Room:
        allowed: dict[Limit, int] = {}
        if self.stop.max_labels is not None:
            allowed["max_labels"] = self.stop.max_labels - self.spent.labels
        if self.stop.max_cost is not None and self.next_label:
            money_left = self.stop.max_cost - self.spent.budgeted - money_set_aside
            allowed["max_cost"] = labels_for(money_left, self.next_label)
        rooms = [Room(max(labels - labels_set_aside, 0), limit) for limit, labels in allowed.items()]
        return min(rooms, key=lambda room: room.labels, default=Room(sys.maxsize, None))

    def affordable(self, questions: int) -> int:
        """Cut a batch to the size that fits the limits, even if every pair of people needs a third."""
        labels = self.room.labels
        questions = min(questions, labels)
        while questions + 2 * self.settings.second_opinions(questions) > labels:
            questions -= 1
        return questions

    def seconds_paid_for(self, labels: int) -> float:
        """The annotators' time that the money left pays for, besides the fee of so many labels."""
        if self.stop.max_cost is None or not self.price.per_hour:
            return math.inf
        money_left = self.stop.max_cost - self.spent.budgeted - self.price.of_work(labels, 0)
        return max(3600 * money_left / self.price.per_hour, 0)

    @property
    def without_time(self) -> "Budget":
        """The budget as it would be if time cost nothing from now on."""
        return replace(self, price=replace(self.price, per_hour=None))

    @property
    def pace(self) -> float:
        """The seconds that the next label is expected to take."""
        return self.spent.pace or self.price.seconds_per_label

    @property
    def next_label(self) -> float | None:
        """What the next label is expected to cost. None: labels are not priced."""
        return self.price.of_work(1, self.pace) if self.price.covers_labels else None

    def labels_on(self, questions: int) -> int:
        """Count the labels that so many more questions take, with their second opinions."""
        return questions + self.settings.second_opinions(questions)

    def questions_within(self, labels: int) -> int:
        """Count the questions that so many labels cover, with their second opinions."""
        return bisect_right(range(labels + 1), labels, key=self.labels_on) - 1

    def cost_of(self, questions: int) -> float | None:
        """What so many more questions are expected to cost. None: labels are not priced."""
        return None if self.next_label is None else round(self.next_label * self.labels_on(questions), 2)

    def quote(self, questions: int) -> str:
        """Say what so many more questions will take, such as "60 USD, about 1.5 hours"."""
        cost = money(self.cost_of(questions), self.settings.currency)
        if not self.settings.is_timed:
            return cost
        assumed = "" if self.spent.measured_pace else f" at an assumed {duration(self.pace)} a label"
        return f"{cost}, about {duration(self.labels_on(questions) * self.pace)}{assumed}"

    def offer(self, questions: int) -> str:
        """Name and price a further batch, such as "200 more labels (60 USD)"."""
        return f"{counted(self.labels_on(questions), 'more label')} ({self.quote(questions)})"


def labels_for(amount: float, price: float) -> int:
    """Count the whole labels that an amount buys. 0.9 buys three at 0.3, whatever floating point says."""
    return math.floor(amount / price + 1e-6)
