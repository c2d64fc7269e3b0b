"""What the charts show, by labels trained on. docs/tracking.md describes each metric."""

from collections.abc import Collection, Sequence

from spanloop.campaign.agreement import agreement
from spanloop.campaign.curve import Point
from spanloop.campaign.decision import verdict_on
from spanloop.campaign.state import State
from spanloop.core.example import TEST
from spanloop.core.label import by_question

# (name, labels) -> value.
Series = dict[tuple[str, int], float]

FORECAST = "roi/forecast_f1_at_twice_the_labels"


def measured(state: State, points: Sequence[Point]) -> Series:
    """All that follows from the ledger alone, and so can be checked against what MLflow holds."""
    return {
        (name, point.labels): value
        for count, point in enumerate(points, 1)
        for name, value in (_scores(point) | _labelling(state, point) | _returns(points[:count])).items()
        if value is not None
    }


def of_round(point: Point) -> Series:
    test = point.scores[TEST].summary
    values = _scores(point) | {f"round/{name}": test[name] for name in ("f1_low", "f1_high", "coverage")}
    return {(name, point.labels): value for name, value in values.items()}


def forecasts(state: State, logged: Collection[int]) -> Series:
    """What the test curve said after each round, but for those that are `logged`: a record, never revised."""
    series: Series = {}
    for count, point in enumerate(state.curve.points, 1):
        said = None if point.labels in logged else verdict_on(state, TEST, state.curve.points[:count])
        if said and said.can_tell:
            series[FORECAST, point.labels] = said.forecast(2 * point.labels).value
            if said.probability is not None:
                series["roi/saturation_probability", point.labels] = said.probability
    return series


def _scores(point: Point) -> dict[str, float]:
    return {
        f"{kind}/{name}": score.summary[kind]
        for name, score in point.scores.items()
        for kind in ("f1", "em", "f1_answerable", "f1_unanswerable", "f1_never_answering")
        if kind in score.summary
    } | ({"training/blend": blend} if (blend := point.round.training and point.round.training.blend) else {})


def _labelling(state: State, point: Point) -> dict[str, float | None]:
    so_far = [label for label in state.labels.history if label.at <= point.round.opened_at]
    agreed = agreement(by_question(so_far).values(), state.config.language)
    return {
        "cost/total": point.cost.total,
        "cost/seconds_per_label": point.cost.measured_pace,
        "agreement/f1": agreed.f1 if agreed else None,
    }


def _returns(points: Sequence[Point]) -> dict[str, float | None]:
    if len(points) < 2:
        return {}
    first, before, now = points[0], points[-2], points[-1]
    # Since the first model: a single round's gain is too often near zero to divide by.
    gain, spent = now.f1 - first.f1, (now.cost.total or 0) - (first.cost.total or 0)
    return {
        "roi/f1_per_100_labels": 100 * (now.f1 - before.f1) / (now.labels - before.labels),
        "roi/cost_per_f1_point": spent / gain if gain > 1e-6 and now.cost.total is not None else None,
    }
