"""What the labels have bought, in sentences about the champion."""

from dataclasses import dataclass

from spanloop.campaign.champion import MOST_ALLOWANCE, SIGNIFICANT, paired_error
from spanloop.campaign.curve import CurveState
from spanloop.campaign.thresholds import PRECISIONS, are_too_few, promise
from spanloop.core.evaluation import both_kinds
from spanloop.core.example import TEST


@dataclass(frozen=True)
class Headline:
    gain: float  # The champion's F1 over the first model's.
    gain_low: float  # A paired 95% interval.
    gain_high: float
    coverage: float  # The share of test questions that the champion answers with a span that needs no review.
    sentence: str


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
    flagged = "every answer" if found.thresholds.no_answer is None else 'every answer but a sure "no answer"'
    return f"{why} {precision}, so {flagged} needs review.{instead}"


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
