"""The part of the state that says what was asked and what was answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from spanloop.config import Labels
from spanloop.core.label import (
    EXISTING,
    FEEDBACK,
    ORACLE,
    Entry,
    Label,
    Outcome,
    by_question,
    current_labels,
    settle,
)
from spanloop.ledger.batches import Ask, Batch, BatchProgress, Details, ProbeDetails, TrainingDetails, of_kind


@dataclass(frozen=True)
class LabelState:
    batches: list[Batch[Details]]
    asks: list[Ask]
    history: list[Label]  # Every row, replaced ones included.
    surplus: Sequence[Entry] = ()  # Answers that came when the budget was spent.

    @cached_property
    def current(self) -> dict[int, list[Label]]:
        """Each question's labels that nothing has replaced."""
        return by_question(current_labels(self.history))

    @cached_property
    def outcomes(self) -> dict[int, Outcome]:
        return {
            ask.question_id: settle(self.current.get(ask.question_id, ()), ask.wanted) for ask in self.asks
        }

    @cached_property
    def count(self) -> int:
        """The current answers, for training and for testing. A review counts only where it is alone."""
        count = 0
        for labels in self.current.values():
            if answers := [label for label in labels if label.kind == "answer"]:
                count += max(sum(label.source != "review" for label in answers), 1)
        return count

    @cached_property
    def pending(self) -> int:
        """The questions that still want an answer, in any batch."""
        return sum(ask.needs > 0 for ask in self.asks)

    @cached_property
    def reserved(self) -> int:
        """The most labels that the open questions may still take."""
        return sum(outcome.reserve for outcome in self.outcomes.values())

    @cached_property
    def training(self) -> dict[int, tuple[Label, ...]]:
        """The labels that a new round would train on, by question in the pool's order. Never test data."""
        trainable = sorted(ask.question_id for ask in self.asks if not ask.held)
        return {i: self.outcomes[i].gold for i in trainable if self.outcomes[i].gold}

    @cached_property
    def training_ids(self) -> list[int]:
        return [label.id for gold in self.training.values() for label in gold]

    @property
    def training_batches(self) -> list[Batch[TrainingDetails]]:
        return of_kind(self.batches, TrainingDetails)

    @property
    def probes(self) -> list[Batch[ProbeDetails]]:
        return of_kind(self.batches, ProbeDetails)

    @cached_property
    def open_batch(self) -> BatchProgress | None:
        """How far the batch has come that the loop has not gone on from yet."""
        return next((self.progress(batch) for batch in self.batches if batch.closed_at is None), None)

    def progress(self, batch: Batch[Details]) -> BatchProgress:
        needs = [ask.needs for ask in self.asks if ask.batch_id == batch.id]
        return BatchProgress(
            batch.id, batch.role, batch.round, batch.opened_at, batch.closed_at, needs.count(0), len(needs)
        )

    @cached_property
    def for_oracle(self) -> list[Ask]:
        """The open questions that the oracle has not answered, those of the newest batch first."""
        answered = {label.question_id for label in self.history if label.source == ORACLE}
        waiting = [ask for ask in self.asks if ask.needs and ask.question_id not in answered]
        return sorted(waiting, key=lambda ask: -ask.batch_id)

    def ids_on(self, asks: Sequence[Ask]) -> set[int]:
        """Collect the ids of all label rows of these questions."""
        questions = {ask.question_id for ask in asks}
        return {label.id for label in self.history if label.question_id in questions}


def is_done(batch: BatchProgress, settings: Labels, budget_is_spent: bool, now: float) -> bool:
    """May the loop go on from this batch? Answers that come later still count, in the next round."""
    if batch.done == batch.size or budget_is_spent:
        return True
    return is_overdue(batch, settings, now) and batch.done >= settings.min_done * batch.size


def is_overdue(batch: BatchProgress, settings: Labels, now: float) -> bool:
    return settings.deadline is not None and now >= batch.opened_at + settings.deadline.total_seconds()


def batch_name(batch: Batch[TrainingDetails]) -> str:
    """Name a batch by its round, or by where its labels came from if nobody was asked for them."""
    strategy = batch.details.strategy
    return strategy if strategy in (EXISTING, FEEDBACK) else f"round {batch.round}"
