"""Answers for whoever holds the budget: what would a score cost, and what would more money buy?"""

import math
from dataclasses import dataclass
from numbers import Real

from spanloop.campaign.budget import labels_for
from spanloop.campaign.curve import CurveState
from spanloop.campaign.decision import decide, ranged
from spanloop.campaign.headline import is_blocked
from spanloop.campaign.state import State
from spanloop.core.errors import InputError
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, money
from spanloop.forecast.curve import Forecast

TOO_EARLY = "It cannot tell yet: a forecast needs more rounds."


@dataclass(frozen=True)
class Estimate:
    sentence: str
    labels: int | None = None  # Further ones.
    cost: float | None = None
    f1: float | None = None


def score_reached(curve: CurveState, gain: Forecast) -> Forecast:
    """Add a forecast gain to the score of the model in use."""
    now = _in_use(curve)
    return Forecast(*(min(now + more, 100) for more in (gain.value, gain.low, gain.high)))


def _in_use(curve: CurveState) -> float:
    """The score that forecasts start from: the champion's if it is on this curve, and else the last one."""
    champion = curve.champion_point
    return (
        champion.f1
        if champion and champion in curve.points and not is_blocked(curve)
        else curve.points[-1].f1
    )


def why_no_forecast(state: State) -> str:
    found = decide(state).trouble
    if found and found.kind == "falling":
        return "There is no forecast while the last labels make the model worse."
    return "The curve is flat, so no gain can be expected." if found else TOO_EARLY


def cost_of_target(state: State, target: float) -> Estimate:
    """Estimate the further labels and money that a test score takes."""
    if not (isinstance(target, Real) and 0 < target <= 100):
        raise InputError("The target F1 (--target-f1) must be a number above 0 and at most 100.")
    curve, budget = state.curve, state.budget
    if curve.champion_point and curve.champion_point.f1 >= target:
        return Estimate(f"F1 {target:g} is reached: the champion scores {curve.champion_point.f1:.1f}.", 0)
    if curve.points and _in_use(curve) >= target:
        return Estimate(f"F1 {target:g} is reached by the last round, which is not the champion.", 0)
    test = decide(state).verdicts.get(TEST)
    if test is None or (whole_gain := test.gain(state.pool.remaining)) is None:
        return Estimate(why_no_forecast(state))
    whole = test.labels + state.pool.remaining
    needed = test.curve.labels_for_gain(test.labels, target - _in_use(curve), whole)
    if math.isinf(needed.value):
        best = score_reached(curve, whole_gain)
        return Estimate(
            f"F1 {target:g} is {'' if math.isinf(needed.low) else 'probably '}not reachable with this pool: "
            f"all {counted(whole, 'label')} should give {ranged(best)}.",
            f1=best.value,
        )
    more, fewest = (max(int(count) - test.labels, 1) for count in (needed.value, needed.low))
    most = "more than the pool holds"
    if not math.isinf(needed.high):
        most = f"{budget.labels_on(max(int(needed.high) - test.labels, 1)):,}"
    return Estimate(
        f"F1 {target:g} should take {budget.offer(more)}; "
        f"the range is {budget.labels_on(fewest):,} to {most}.",
        budget.labels_on(more),
        budget.cost_of(more),
        target,
    )


def gain_of_budget(state: State, amount: float) -> Estimate:
    """Estimate the labels and the test score that so much more money buys."""
    if not (isinstance(amount, Real) and 0 <= amount < math.inf):
        raise InputError("The budget (--budget) must be an amount of money, 0 or more.")
    budget, remaining = state.budget, state.pool.remaining
    if not budget.next_label:
        return Estimate("Labels are not priced: set labels.cost_per_label or labels.cost_per_hour.")
    more = budget.questions_within(min(labels_for(amount, budget.next_label), budget.labels_on(remaining)))
    labels, cost = budget.labels_on(more), budget.cost_of(more)
    offer = f"Another {money(amount, state.config.labels.currency)} buys {counted(labels, 'label')}"
    if more == remaining:
        offer += f", all that is left of the pool ({budget.quote(more)})"
    test = decide(state).verdicts.get(TEST)
    if test is None or (gain := test.gain(more)) is None:
        return Estimate(f"{offer}. {why_no_forecast(state)}", labels, cost)
    reached = score_reached(state.curve, gain)
    sentence = f"{offer}, which should add {ranged(gain)} and reach {ranged(reached)}."
    return Estimate(sentence, labels, cost, reached.value)
