"""Answers for whoever holds the budget: what has it bought, what would that cost, what would that buy?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from spanloop.campaign.budget import labels_for
from spanloop.campaign.champion import MOST_ALLOWANCE, SIGNIFICANT, paired_error
from spanloop.campaign.curve import CurveState
from spanloop.campaign.decision import decide, ranged
from spanloop.campaign.state import State
from spanloop.campaign.thresholds import PRECISIONS, are_too_few, promise
from spanloop.core.errors import InputError
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, money
from spanloop.forecast.curve import Forecast

TOO_EARLY = "It cannot tell yet: a forecast needs more rounds."


@dataclass(frozen=True)
class Headline:
    gain: float  # The champion's F1 over the first model's.
    gain_low: float  # A paired 95% interval.
    gain_high: float
    coverage: float  # The share of test questions that the champion answers with a span that needs no review.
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
    first, score = curve.first_point, champion.scores[TEST]
    gain = champion.f1 - first.f1
    error = SIGNIFICANT * paired_error(score, first.scores[TEST])
    scores = f"The champion (round {champion.round.number}) scores {champion.f1:.1f} F1"
    if champion is not first:
        scores += (
            f", {abs(gain):.1f} {'above' if gain >= 0 else 'below'} the first model "
            f"({gain - error:+z.1f} to {gain + error:+z.1f})"
        )
    sentences = [
        f"{scores}.",
        promise_note(curve),
        both_kinds(score.summary),
        abstention_warning(curve),
        refit_note(curve),
    ]
    return Headline(
        gain, gain - error, gain + error, curve.promise.answered, " ".join(filter(None, sentences))
    )


def promise_note(curve: CurveState) -> str:
    """Say how much the champion can answer without review, or why it can promise nothing."""
    found, precision = curve.promise, f"{100 * curve.precision:g}% precision"
    if found.thresholds.span is not None:
        return f"It answers {found.answered:.0%} of the questions at {precision}, without review."
    counts = curve.champion_point.scores[TEST].tally if curve.champion_point else {}
    why = (
        "The test labels are too few to promise"
        if are_too_few(counts, curve.precision)
        else "It cannot promise"
    )
    lower = (promise(counts, one) for one in reversed(PRECISIONS) if one < curve.precision)
    instead = next(
        (
            f" At {one.precision:.0%} it could answer {one.answered:.0%} without."
            for one in lower
            if one.answered
        ),
        "",
    )
    return f"{why} {precision}, so every answer needs review.{instead}"


def latest_note(curve: CurveState) -> str | None:
    """Say why the last round's model is not the one in use, unless the user has chosen that."""
    if not curve.points or curve.is_chosen_by_hand or curve.champion in (None, curve.points[-1].round):
        return None
    last = curve.points[-1]
    note = f"The last model (round {last.round.number}) scores {last.f1:.1f}."
    note += f" {last.round.promotion}" if last.round.promotion else ""
    return (
        f"{note} To serve it all the same: `spanloop promote --round {last.round.number}`."
        if is_blocked(curve)
        else note
    )


def is_blocked(curve: CurveState) -> bool:
    """Has the last model a higher test score than the champion, and was refused for what it has lost?"""
    champion = curve.champion_point
    return bool(
        champion
        and curve.points
        and not curve.is_chosen_by_hand
        and curve.points[-1].f1 > champion.f1 + MOST_ALLOWANCE
    )


def both_kinds(summary: Mapping[str, float]) -> str | None:
    """Split a score by whether the questions have an answer. None: the set has only one kind."""
    if "f1_answerable" not in summary:
        return None
    return (
        f"It scores {summary['f1_answerable']:.1f} on answerable and {summary['f1_unanswerable']:.1f} on "
        f"unanswerable questions. Never answering would score {summary['f1_never_answering']:.1f}."
    )


def abstention_warning(curve: CurveState) -> str | None:
    """Warn if the champion's score is owed to abstaining, and not to better answers."""
    if curve.champion_point is None or "f1_answerable" not in curve.champion_point.scores[TEST].summary:
        return None
    first, now = curve.first_point.scores[TEST].summary, curve.champion_point.scores[TEST].summary
    if now["f1"] > first["f1"] and now["f1_answerable"] < first["f1_answerable"]:
        return (
            "The whole gain comes from abstaining more: on answerable questions, F1 fell from "
            f"{first['f1_answerable']:.1f} to {now['f1_answerable']:.1f}."
        )
    if now["f1"] <= now["f1_never_answering"]:
        return "The champion does no better than a model that never answers."
    return None


def refit_note(curve: CurveState) -> str | None:
    """Say whose score it is, if the served model is a refit, and why not if a refit has failed."""
    if (
        curve.is_chosen_by_hand
        and curve.serves_refits
        and any(r.of_round == (curve.champion and curve.champion.id) for r in curve.refits)
    ):
        return "A champion that is chosen by hand is served without its refit."
    if curve.served and curve.served != curve.champion:
        return (
            f"The served model was trained once more, on {curve.served.labels:,} labels that include the "
            "test labels. The score is that of a twin, which was trained without them."
        )
    failed = curve.refit and curve.refit.training and not curve.refit.training.passed
    return curve.refit.promotion if curve.refit and failed else None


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
