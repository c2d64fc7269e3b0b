"""Where a campaign stands: its settings and its ledger, read at one moment."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spanloop.config import TEST, Config
from spanloop.evaluation_sets import EvaluationSet, evaluation_sets, held_out, score
from spanloop.example import digest
from spanloop.label import Label, Outcome, by_question, settle, standing
from spanloop.ledger import Transaction, batches, facts, labels, pool, prices, rounds
from spanloop.ledger.batches import Ask, Batch
from spanloop.ledger.rounds import Round, Score
from spanloop.roi.cost import Cost, Spending


@dataclass(frozen=True)
class Point:
    """A finished round."""

    round: Round
    scores: dict[str, Score]  # By set. A set that came later has none.
    cost: Cost  # Of the campaign up to this round.

    @property
    def labels(self) -> int:
        return self.round.labels

    @property
    def f1(self) -> float:
        return self.scores[TEST].f1


class State:
    """Read in one transaction and never changed. What follows from it is computed on demand."""

    def __init__(self, db: Transaction, config: Config, new_data: bool = False) -> None:
        self.config = config
        self.new_data = new_data  # The files have changed since they were taken in.
        self.now = time.time()
        self.facts: dict[str, Any] = facts.everything(db)
        self.batches: list[Batch] = batches.all_batches(db)
        self.asks: list[Ask] = batches.all_asks(db)
        self.history: list[Label] = labels.history(db)
        self.rounds: list[Round] = rounds.all_rounds(db)
        self.prices = prices.history(db, config.labels)

        self.standing: dict[int, list[Label]] = by_question(standing(self.history))
        self.outcomes: dict[int, Outcome] = {
            ask.question_id: settle(self.standing.get(ask.question_id, ()), ask.wanted) for ask in self.asks
        }
        self.sets: dict[str, EvaluationSet] = evaluation_sets(
            self.facts.get("sets", {}), self.batches, self.asks, self.outcomes
        )

        # Questions that came after the campaign had stopped stay out of the pool until a probe admits them.
        rest = self.facts.get("rest") if config.stop.probe else None
        self.free = pool.count_free(db)
        self.arrived = pool.count_free(db, rest["admitted"]) if rest else 0
        self.unexamined = pool.count_free(db, rest["examined"]) if rest else 0

        self.scores: dict[int, dict[str, Score]] = {}  # By round id and set.
        self.rescored: list[tuple[int, EvaluationSet]] = []  # Scores that the ledger has in an older version.
        self._read_scores(db)

    def _read_scores(self, db: Transaction) -> None:
        stored = rounds.scores(db)
        for name, test_set in self.sets.items():
            examples = None
            for round_ in self.rounds:
                if (round_.id, test_set.identity) not in stored:
                    continue
                version, found = stored[round_.id, test_set.identity]
                if version != test_set.version:
                    examples = examples or test_set.examples(db)
                    found = score(examples, rounds.predictions(db, round_.id, test_set.identity))
                    self.rescored.append((round_.id, test_set))
                self.scores.setdefault(round_.id, {})[name] = found

    # Labels

    @cached_property
    def open_batch(self) -> Batch | None:
        return next((batch for batch in self.batches if batch.closed_at is None), None)

    @cached_property
    def pending(self) -> int:
        """Questions that still want an answer, in any batch."""
        return sum(ask.needs > 0 for ask in self.asks)

    @cached_property
    def labels(self) -> int:
        """Labels that stand, for training and for testing."""
        return sum(
            max(sum(label.source != "review" for label in answers), 1)
            for own in self.standing.values()
            if (answers := [label for label in own if label.kind == "answer"])
        )

    @cached_property
    def training(self) -> dict[int, tuple[Label, ...]]:
        """What a new round would train on, by question. Test data is never in it."""
        return {
            ask.question_id: gold
            for ask in self.asks
            if not ask.held and (gold := self.outcomes[ask.question_id].gold)
        }

    @cached_property
    def training_ids(self) -> list[int]:
        return [label.id for gold in self.training.values() for label in gold]

    @cached_property
    def spending(self) -> Spending:
        sets = held_out(self.batches, test_file=False)
        test_batches = {batch.id for own in sets.values() for batch in own}
        compute = [(round_.opened_at, round_.seconds) for round_ in self.rounds]
        compute += [(batch.opened_at, batch.details.get("seconds", 0)) for batch in self.batches]
        test_questions = {ask.question_id for ask in self.asks if ask.batch_id in test_batches}
        return Spending(self.history, test_questions, compute, self.prices)

    # The pool

    @cached_property
    def sampling_key(self) -> str:
        """Changes whenever a sampler that found nothing to ask might find something again."""
        sampling = self.config.sampling
        return digest(self.facts.get("files"), sampling.per_context, sampling.max_contexts)

    @cached_property
    def remaining(self) -> int:
        """Questions that a training batch may still take."""
        return 0 if self.facts.get("exhausted") == self.sampling_key else self.free - self.arrived

    @cached_property
    def batch_size(self) -> int:
        return self.config.sampling.batch_size(self.facts.get("pool_at_start", 0))

    # Rounds

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that makes one model's score comparable with the next one's."""
        settings = self.config.model.model_dump(exclude={"device"}, exclude_none=True)
        eda = self.config.augment.eda
        return settings | ({"eda": eda.model_dump(mode="json")} if eda else {})

    @cached_property
    def curve(self) -> str | None:
        """Another model or test set starts another curve. None: there is no test set yet."""
        return digest(sorted(self.settings.items()), self.sets[TEST].identity) if TEST in self.sets else None

    @cached_property
    def latest(self) -> Round | None:
        """The current curve's last round, finished or not."""
        return next((round_ for round_ in reversed(self.rounds) if round_.curve == self.curve), None)

    @cached_property
    def next_number(self) -> int:
        return max((round_.number for round_ in self.rounds if round_.training), default=0) + 1

    @cached_property
    def scored(self) -> list[Point]:
        """Every round, of any curve, that has answered the current test set."""
        return [
            Point(round_, self.scores[round_.id], self.spending.until(round_.opened_at))
            for round_ in self.rounds
            if TEST in self.scores.get(round_.id, {})
        ]

    @cached_property
    def points(self) -> list[Point]:
        """The current curve."""
        return self.points_on(self.curve)

    def points_on(self, curve: str | None) -> list[Point]:
        """By rising labels. A round that was redone after corrections has given way."""
        points: list[Point] = []
        for point in self.scored:
            if point.round.curve == curve:
                points = [earlier for earlier in points if earlier.labels < point.labels] + [point]
        return points

    @cached_property
    def scores_key(self) -> str:
        """Changes with any score."""
        return digest(*((i, name, self.sets[name].version) for i, own in self.scores.items() for name in own))

    @cached_property
    def champion(self) -> Round | None:
        champion_id = self.facts.get("champion", {}).get("round_id")
        return next((round_ for round_ in self.rounds if round_.id == champion_id), None)

    @property
    def checkpoint_answers(self) -> bool | None:
        """Does the starting checkpoint answer questions already? None: no run has looked at it yet."""
        answers: bool | None = self.facts.get("checkpoints", {}).get(self.config.model.name)
        return answers

    def round(self, round_id: int) -> Round:
        return next(round_ for round_ in self.rounds if round_.id == round_id)
