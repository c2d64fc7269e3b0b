"""The part of the state that holds the rounds and their scores."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spanloop.campaign.evaluation_sets import EvaluationSet, score
from spanloop.campaign.labels import LabelState
from spanloop.campaign.spending import Cost, Spending
from spanloop.campaign.thresholds import Promise, promise
from spanloop.config import Config
from spanloop.core.example import TEST, digest
from spanloop.ledger import Transaction, pool, rounds
from spanloop.ledger.facts import Promotion
from spanloop.ledger.rounds import Round, Score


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


@dataclass(frozen=True)
class CurveState:
    settings: dict[str, Any]  # See `curve_settings`.
    sets: dict[str, EvaluationSet]
    rounds: list[Round]  # Of all curves.
    scores: dict[int, dict[str, Score]]  # By round id and set.
    rescored: list[tuple[int, EvaluationSet]]  # Scores that the ledger has against older test labels.
    scored: list[Point]  # Every round, of any curve, that has a true score on the current test set.
    promotion: Promotion | None
    is_manual: bool  # Only the user promotes.
    # The ids of the rounds whose models must not be used, because of the labels that they were trained on.
    learned_test_data: set[int]  # Their scores are void too.
    learned_erased: set[int]  # Their models are deleted. Their scores were true, and stay on the curve.
    parts: Sequence[Point] = ()  # They serve the forecast alone.
    refits: Sequence[Round] = ()  # Finished ones. They have no score, since they have seen the test set.
    students: Sequence[Round] = ()  # Trained ones.
    student: Point | None = None  # The last, if it is usable and has a score on the current test set.
    serves_refits: bool = False  # As `champion.refit` says.
    withdrawn: Set[int] = frozenset()  # The ids of the labels that were since corrected or withdrawn.
    precision: float = 0.9  # As `champion.precision` says.

    def is_usable(self, round_: Round) -> bool:
        return round_.id not in self.learned_test_data and round_.id not in self.learned_erased

    @property
    def candidates(self) -> list[Point]:
        """The rounds that could be the champion."""
        return [point for point in self.scored if self.is_usable(point.round)]

    @cached_property
    def key(self) -> str | None:
        """Names the current curve. Other settings or another test set start another. None: no test set."""
        return self._key_of(self.settings) if TEST in self.sets else None

    def _key_of(self, settings: dict[str, Any]) -> str:
        return digest(sorted(settings.items()), self.sets[TEST].identity)

    @cached_property
    def latest(self) -> Round | None:
        """The current curve's last usable round, finished or not."""
        return next((round_ for round_ in reversed(self._on_curve) if self.is_usable(round_)), None)

    @property
    def has_lost_latest(self) -> bool:
        """Has the curve's last round become unusable?"""
        return bool(self._on_curve) and not self.is_usable(self._on_curve[-1])

    @property
    def _on_curve(self) -> list[Round]:
        return [round_ for round_ in self.rounds if round_.curve == self.key]

    @cached_property
    def next_number(self) -> int:
        return max((round_.number for round_ in self.rounds if round_.training), default=0) + 1

    @cached_property
    def points(self) -> list[Point]:
        """The current curve."""
        return self.points_on(self.key)

    @property
    def first_point(self) -> Point:
        """The model with the fewest labels on the current test set. Gains are counted from it."""
        return min(self.scored, key=lambda point: point.labels)

    def was_opened_on_this_test_set(self, round_: Round) -> bool:
        settings = {name: value for name, value in round_.settings.items() if name != "seed"}
        return round_.curve == self._key_of(settings)

    @property
    def earlier_points(self) -> list[Point]:
        """The curve that made the champion, if the settings have changed since."""
        champion = self.champion
        return self.points_on(champion.curve) if champion and champion.curve != self.key else []

    def points_on(self, curve: str | None) -> list[Point]:
        """List a curve's points by rising labels. A round that was redone after corrections gives way."""
        points: list[Point] = []
        for point in self.scored:
            if point.round.curve == curve:
                points = [earlier for earlier in points if earlier.labels < point.labels] + [point]
        return points

    def with_parts(self, points: Sequence[Point]) -> list[Point]:
        """Add the models that were trained on parts of these rounds' labels, for a forecast."""
        ids, counts = {point.round.id for point in points}, {point.labels for point in points}
        parts = [part for part in self.parts if part.round.of_round in ids and part.labels not in counts]
        return sorted([*points, *parts], key=lambda point: point.labels)

    @cached_property
    def scores_key(self) -> str:
        """A digest that changes with any score but a student's, and with the rounds that are usable."""
        students = {student.id for student in self.students}
        versions = (
            (round_id, name, self.sets[name].version)
            for round_id, names in self.scores.items()
            if round_id not in students
            for name in names
        )
        return digest(*versions, *sorted(self.learned_test_data | self.learned_erased))

    @cached_property
    def champion(self) -> Round | None:
        champion_id = self.promotion.round_id if self.promotion else None
        return next(
            (round_ for round_ in self.rounds if round_.id == champion_id and self.is_usable(round_)), None
        )

    @property
    def is_chosen_by_hand(self) -> bool:
        return self.is_manual or bool(self.promotion and self.promotion.pinned)

    @property
    def file_versions(self) -> dict[str, str]:
        """The versions of the sets that came from files. No model may learn from those."""
        return {name: one.version for name, one in self.sets.items() if one.is_from_files}

    @cached_property
    def refit(self) -> Round | None:
        """The champion's last refit, whether or not it passed its check."""
        twin = self.champion
        if twin is None or not self.serves_refits or self.is_chosen_by_hand:
            return None
        last = next((refit for refit in reversed(self.refits) if refit.of_round == twin.id), None)
        return last if last and last.id not in self.learned_erased else None

    @property
    def served(self) -> Round | None:
        """The model that answers: the champion's refit if it may be served, and else the champion."""
        refit = self.refit
        if refit is None or not (refit.training and refit.training.passed):
            return self.champion
        if self.champion and not (set(refit.label_ids) - set(self.champion.label_ids)).isdisjoint(
            self.withdrawn
        ):
            return self.champion
        # A set that came later may overlap its labels. The next run looks into that.
        return refit if self.file_versions.items() <= refit.fingerprints.items() else self.champion

    @cached_property
    def champion_point(self) -> Point | None:
        """None also while the champion has not answered the current test set."""
        return next((point for point in self.scored if point.round == self.champion), None)

    @cached_property
    def promise(self) -> Promise:
        """The champion's thresholds. Without a score on the current test set it has none."""
        return promise(self.champion_point.scores[TEST].tally if self.champion_point else {}, self.precision)

    @property
    def probed_point(self) -> Point | None:
        """The model that new questions are tried on: the champion, or else the one that waits for that."""
        return self.champion_point or self.proposed_point

    @property
    def proposed_point(self) -> Point | None:
        """The round that the scores call for, if the user holds on to another."""
        proposed = self.promotion.proposed if self.promotion else None
        return next((point for point in self.candidates if point.round.id == proposed), None)

    @property
    def has_retired_champion(self) -> bool:
        return self.promotion is not None and self.promotion.round_id is not None and self.champion is None

    def unscored_sets(self, round_: Round) -> list[EvaluationSet]:
        """List the sets that a round has not answered."""
        return [one for name, one in self.sets.items() if name not in self.scores.get(round_.id, {})]

    def round(self, round_id: int) -> Round:
        return next(round_ for round_ in self.with_models if round_.id == round_id)

    @property
    def with_models(self) -> list[Round]:
        """The rounds of all roles whose models are saved."""
        return [*self.rounds, *self.refits, *self.students]


def curve_settings(config: Config) -> dict[str, Any]:
    """Collect the keys that make one model's score comparable with the next one's.

    Stored curves are named by their digest, so a new key must be absent here until the user sets it.
    """
    settings = config.model.model_dump(exclude={"device", "recipe"}, exclude_none=True)
    if config.model.is_adaptive:
        settings["recipe"] = "adaptive"
    if config.augment.eda:
        settings["eda"] = config.augment.eda.model_dump(mode="json")
    return settings


def read_curve(
    db: Transaction,
    config: Config,
    all_rounds: list[Round],
    sets: dict[str, EvaluationSet],
    labels: LabelState,
    spending: Spending,
    promotion: Promotion | None,
) -> CurveState:
    """Read the rounds' scores. Where a set's labels have changed, the stored answers are scored anew."""
    stored = rounds.scores(db)
    scores: dict[int, dict[str, Score]] = {}
    rescored = []
    for name, test_set in sets.items():
        examples = None
        for round_ in all_rounds:
            if (round_.id, test_set.identity) not in stored:
                continue
            version, found = stored[round_.id, test_set.identity]
            if version != test_set.version:
                examples = examples or test_set.examples(db)
                found = score(examples, rounds.predictions(db, round_.id, test_set.identity), config.language)
                rescored.append((round_.id, test_set))
            scores.setdefault(round_.id, {})[name] = found
    learned_test_data, learned_erased = _unusable(db, all_rounds, sets, labels)
    scored = [
        Point(round_, scores[round_.id], spending.until(round_.opened_at))
        for round_ in all_rounds
        if TEST in scores.get(round_.id, {}) and round_.id not in learned_test_data
    ]
    students = [round_ for round_ in all_rounds if round_.role == "student" and round_.training]
    student = next((point for point in scored if students and point.round is students[-1]), None)
    return CurveState(
        curve_settings(config),
        sets,
        [round_ for round_ in all_rounds if round_.role == "round"],
        scores,
        rescored,
        [point for point in scored if point.round.role == "round"],
        promotion,
        config.champion.promotion == "manual",
        learned_test_data,
        learned_erased,
        parts=[point for point in scored if point.round.role == "part"],
        refits=[round_ for round_ in all_rounds if round_.role == "refit" and round_.training],
        students=students,
        student=student if student and student.round.id not in learned_erased else None,
        serves_refits=config.champion.refit,
        withdrawn={label.replaces for label in labels.history if label.replaces},
        precision=config.champion.precision,
    )


def file_questions(sets: dict[str, EvaluationSet]) -> dict[str, str]:
    """Digest the questions of the sets from files, for the fingerprints of a round with machine labels."""
    return {f"questions of {name}": one.identity for name, one in sets.items() if one.is_from_files}


def _unusable(
    db: Transaction, all_rounds: list[Round], sets: dict[str, EvaluationSet], labels: LabelState
) -> tuple[set[int], set[int]]:
    """Find the ids of the rounds that have learned from test data, and from erased data."""
    held = labels.ids_on([ask for ask in labels.asks if ask.held])
    erased = labels.ids_on([ask for ask in labels.asks if ask.erased])
    whereabouts = pool.whereabouts(db, {ref for one in all_rounds for ref in one.learned_machine_labels})
    files = file_questions(sets).items()
    test_data: set[int] = set()
    erased_data: set[int] = set()
    for round_ in all_rounds:
        places = {whereabouts[ref] for ref in round_.learned_machine_labels}
        # An unasked question that has left the pool cannot be checked against a test file that came later.
        may_overlap = "held" in places or ("gone" in places and not files <= round_.fingerprints.items())
        teacher = round_.of_round if round_.role == "student" else None
        if round_.role != "refit" and (
            may_overlap or teacher in test_data or not held.isdisjoint(round_.label_ids)
        ):
            test_data.add(round_.id)
        if "erased" in places or teacher in erased_data or not erased.isdisjoint(round_.label_ids):
            erased_data.add(round_.id)
    return test_data, erased_data
