"""A campaign's status, as Python gets it and `status --json` prints it. docs/commands.md has the keys."""

from dataclasses import asdict, dataclass
from typing import Any

from spanloop.campaign import checkpoints
from spanloop.campaign.agreement import Agreement, agreement
from spanloop.campaign.assistant import AssistantStatus, assistant_status
from spanloop.campaign.curve import Point
from spanloop.campaign.decision import decide
from spanloop.campaign.estimates import Estimate, cost_of_target, gain_of_budget
from spanloop.campaign.headline import headline
from spanloop.campaign.situation import Activity, situation, warnings
from spanloop.campaign.state import State
from spanloop.campaign.stop_rules import StopRule
from spanloop.campaign.student import StudentStatus, student_status
from spanloop.campaign.verdicts import Verdict
from spanloop.core.example import TEST
from spanloop.core.label import by_question
from spanloop.forecast.curve import Forecast


@dataclass(frozen=True)
class ChampionStatus:
    round: int
    path: str  # Of the model that is served.
    refitted: bool  # That model has learned from the test labels too. The scores are its twin's.
    threshold: float | None  # A span of less confidence needs review. None: every span does.
    no_answer_threshold: float | None  # Likewise for "no answer".
    # The rest is None while the champion has no score on the current test set.
    f1: float | None = None
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None
    coverage: float | None = None
    sentence: str | None = None


@dataclass(frozen=True)
class SetStatus:
    watched: bool
    saturation_probability: float | None
    saturated_at: int | None
    gain_per_100: Forecast | None


@dataclass(frozen=True)
class RoundStatus:
    round: int
    labels: int
    f1: dict[str, float]  # By set, as are the next two.
    em: dict[str, float]
    scores: dict[str, dict[str, float]]
    cost: float | None
    seconds: float
    promotion: str | None
    blend: float | None  # The share of its training that it kept, if it chose one.
    machine_labels: int  # The assistant's answers that it learned from.


@dataclass(frozen=True)
class Status:
    name: str
    state: Activity
    reason: str
    next: str
    stop_rule: StopRule | None
    fault: str | None  # Why the last run failed, or the next one would.
    warnings: list[str]
    labels: int
    labels_bought: int
    labels_over_budget: int
    training_labels: int
    test_labels: int
    pending: int
    pool: int
    left_out: dict[str, int]  # By reason: the questions of the pool's files that will not be asked.
    cost: float | None
    cost_items: dict[str, float] | None
    currency: str
    seconds_per_label: float | None
    agreement: Agreement | None
    champion: ChampionStatus | None
    student: StudentStatus | None
    assistant: AssistantStatus | None
    verdicts: dict[str, SetStatus]
    rounds: list[RoundStatus]
    target_f1: Estimate | None  # None unless it was asked for, as is the next.
    budget: Estimate | None

    def to_dict(self) -> dict[str, Any]:
        """Give it as plain values, as `status --json` prints them."""
        values = asdict(self)
        for estimate in ("target_f1", "budget"):
            if values[estimate] is None:
                del values[estimate]
        return values


def status(
    state: State, target_f1: float | None = None, budget: float | None = None, fault: str | None = None
) -> Status:
    """Sum a campaign up, with the cost of a `target_f1` and the gain of a further `budget` if given."""
    now, decision = situation(state), decide(state)
    labels, curve, spent = state.labels, state.curve, state.budget.spent
    return Status(
        name=state.config.name,
        state=now.state,
        reason=now.reason,
        next=now.next,
        stop_rule=decision.rule if now.state == "stopped" else None,
        fault=fault or state.facts.fault,
        warnings=warnings(state),
        labels=labels.count,
        labels_bought=spent.labels,
        labels_over_budget=len(labels.surplus),
        training_labels=len(labels.training),
        test_labels=curve.sets[TEST].size if TEST in curve.sets else 0,
        pending=labels.pending,
        pool=state.pool.free,
        left_out=state.facts.left_out | ({"test_data": state.pool.held} if state.pool.held else {}),
        cost=spent.total,
        cost_items=spent.all_items,
        currency=state.config.labels.currency,
        seconds_per_label=spent.measured_pace,
        agreement=agreement(by_question(labels.history).values(), state.config.language),
        champion=_champion(state),
        student=student_status(state),
        assistant=assistant_status(state.assistant, state.config.labels.currency)
        if state.assistant
        else None,
        verdicts={name: _set(verdict) for name, verdict in decision.verdicts.items()},
        rounds=[_round(point) for point in curve.points],
        target_f1=None if target_f1 is None else cost_of_target(state, target_f1),
        budget=None if budget is None else gain_of_budget(state, budget),
    )


def _champion(state: State) -> ChampionStatus | None:
    curve, gained = state.curve, headline(state.curve)
    if curve.served is None:
        return None
    return ChampionStatus(
        round=curve.served.number,
        path=str(checkpoints.folder(state.config, curve.served)),
        refitted=curve.served != curve.champion,
        threshold=curve.promise.thresholds.span,
        no_answer_threshold=curve.promise.thresholds.no_answer,
        f1=curve.champion_point.f1 if curve.champion_point else None,
        **(asdict(gained) if gained else {}),
    )


def _set(verdict: Verdict) -> SetStatus:
    return SetStatus(verdict.watched, verdict.probability, verdict.saturated_at, verdict.gain(100))


def _round(point: Point) -> RoundStatus:
    return RoundStatus(
        round=point.round.number,
        labels=point.labels,
        f1={name: score.f1 for name, score in point.scores.items()},
        em={name: score.em for name, score in point.scores.items()},
        scores={name: score.summary for name, score in point.scores.items()},
        cost=point.cost.total,
        seconds=point.round.seconds,
        promotion=point.round.promotion,
        blend=point.round.training.blend if point.round.training else None,
        machine_labels=len(point.round.learned_machine_labels),
    )
