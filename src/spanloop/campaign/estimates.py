"""Answers for whoever holds the budget: what has it bought, what would that cost, what would that buy?"""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from spanloop.campaign.budget import labels_for
from spanloop.campaign.curve import CurveState
from spanloop.campaign.decision import decide, ranged
from spanloop.campaign.state import State
from spanloop.core.errors import InputError
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, money

TOO_EARLY = "It cannot tell yet: a forecast needs more rounds."


@dataclass(frozen=True)
class Headline:
    gain: float  # The champion's F1 over the first model's.
    gain_low: float  # A paired 95% interval.
    gain_high: float
    coverage: float  # The share of test questions that the champion answers at 90% precision.
    sentence: str


@dataclass(frozen=True)
class Estimate:
    sentence: str
    labels: int | None = None  # Further ones.
    cost: float | None = None
    f1: float | None = None


def headline(curve: CurveState) -> Headline | None:
    """Sum up what the labels have bought. None: no champion has a score on the current test set."""
    champion = curve.champion_point
    if champion is None:
        return None
    first, score = curve.scored[0], champion.scores[TEST]
    gain = champion.f1 - first.f1
    error = 1.96 * float(np.subtract(score.resamples, first.scores[TEST].resamples).std())
    scores = f"The champion (round {champion.round.number}) scores {champion.f1:.1f} F1"
    if champion is not first:
        scores += (
            f", {abs(gain):.1f} {'above' if gain >= 0 else 'below'} the first model "
            f"({gain - error:+z.1f} to {gain + error:+z.1f})"
        )
    coverage = score.summary["coverage"]
    sentence = f"{scores}, and answers {coverage:.0%} of the questions at 90% precision."
    return Headline(gain, gain - error, gain + error, coverage, sentence)


def cost_of_target(state: State, target: float) -> Estimate:
    """Estimate the further labels and money that a test score takes."""
    if not (isinstance(target, Real) and 0 < target <= 100):
        raise InputError("The target F1 (--target-f1) must be a number above 0 and at most 100.")
    if state.curve.points and state.curve.points[-1].f1 >= target:
        return Estimate(
            f"F1 {target:g} is reached: the last round scores {state.curve.points[-1].f1:.1f}.", 0
        )
    test = decide(state).verdicts.get(TEST)
    if test is None or not test.curve.can_tell:
        return Estimate(TOO_EARLY)
    whole = test.labels + state.pool.remaining
    needed = test.curve.labels_for(target, whole)
    if math.isinf(needed.value):
        best = test.forecast(whole)
        return Estimate(
            f"F1 {target:g} is {'' if math.isinf(needed.low) else 'probably '}not reachable with this pool: "
            f"all {counted(whole, 'label')} should give {ranged(best)}.",
            f1=best.value,
        )
    more, fewest = (max(int(count) - test.labels, 1) for count in (needed.value, needed.low))
    most = (
        "more than the pool holds"
        if math.isinf(needed.high)
        else f"{max(int(needed.high) - test.labels, 1):,}"
    )
    price = state.budget.next_label
    return Estimate(
        f"F1 {target:g} should take {counted(more, 'more label')} ({state.budget.quote(more)}); "
        f"the range is {fewest:,} to {most}.",
        more,
        None if price is None else round(more * price, 2),
        target,
    )


def gain_of_budget(state: State, amount: float) -> Estimate:
    """Estimate the labels and the test score that so much more money buys."""
    if not (isinstance(amount, Real) and 0 <= amount < math.inf):
        raise InputError("The budget (--budget) must be an amount of money, 0 or more.")
    price = state.budget.next_label
    if not price:
        return Estimate("Labels are not priced: set labels.cost_per_label or labels.cost_per_hour.")
    more = min(labels_for(amount, price), state.pool.remaining)
    offer = f"Another {money(amount, state.config.labels.currency)} buys {counted(more, 'label')}"
    if more == state.pool.remaining:
        offer += f", all that is left of the pool ({state.budget.quote(more)})"
    test = decide(state).verdicts.get(TEST)
    if test is None or (gain := test.gain(more)) is None:
        return Estimate(f"{offer}. {TOO_EARLY}", more, round(more * price, 2))
    reached = test.forecast(test.labels + more)
    sentence = f"{offer}, which should add {ranged(gain)} and reach {ranged(reached)}."
    return Estimate(sentence, more, round(more * price, 2), reached.value)
