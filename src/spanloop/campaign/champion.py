"""Choose the champion: a model takes over if it is likelier better than worse, and has lost nothing."""

import math
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

import numpy as np

from spanloop.campaign.curve import Point
from spanloop.campaign.kinds import UNANSWERABLE, KindScores
from spanloop.core.example import TEST
from spanloop.ledger.rounds import Score

# Standard errors by which a model must trail to be shown worse: one-sided, 2.5% on each set.
SIGNIFICANT = 1.96
# What twice the labels add before any score is seen, in points of F1: the mean and its standard deviation.
USUAL_GAIN, USUAL_SPREAD = 1.5, 2.0
MOST_ALLOWANCE = 1.5  # Now and then labels do harm, so a model that trails by more never takes over.


@dataclass(frozen=True)
class Choice:
    champion: Point
    reasons: dict[int, str]  # By round id.
    promoted: set[int]  # The ids of the rounds that were the champion in their time.


def choose_champion(
    points: Sequence[Point],
    by_kind: Callable[[Point], KindScores] = lambda point: {},
    withdrawn: Set[int] = frozenset(),
) -> Choice:
    """Choose among all rounds anew and in order, so that a corrected test label can change the outcome.

    `withdrawn` are the ids of the labels that have been corrected or withdrawn.
    """
    champion = best = points[0]
    reasons = {champion.round.id: "Promoted: it is the first model."}
    promoted = {champion.round.id}
    for point in points[1:]:
        # A round that was redone without bad labels is wanted for that, and need only not be shown worse.
        is_redone = point.labels <= champion.labels and _unlearns(point, champion, withdrawn)
        rivals = [best] if champion is best else [best, champion]
        losses = (_lost_set(point, one) or _lost_kind(point, one, by_kind) for one in rivals)
        if loss := (None if is_redone else _trails(point, best)) or next(filter(None, losses), None):
            reasons[point.round.id] = f"Not promoted: {loss}."
            continue
        lead = point.f1 - best.f1
        if lead >= 0:
            why = f"{lead:.1f} F1 above round {best.round.number}, the best so far"
        else:
            merit = "is without the labels that were withdrawn" if is_redone else "has more labels"
            why = f"it {merit}, and trails round {best.round.number} by only {-lead:.1f} F1"
        reasons[point.round.id] = f"Promoted: {why}."
        champion = point
        promoted.add(point.round.id)
        # Measured against the best and not the last, small losses cannot add up unseen.
        if lead >= 0 or is_redone:
            best = point
    return Choice(champion, reasons, promoted)


def _unlearns(point: Point, other: Point, withdrawn: Set[int]) -> bool:
    return not withdrawn.isdisjoint(set(other.round.label_ids) - set(point.round.label_ids))


def paired_error(one: Score, other: Score) -> float:
    """The standard error of the difference between two models' F1 on one set."""
    return float(np.subtract(one.resamples, other.resamples).std())


def shown_worse(score: Score, other: Score) -> bool:
    return other.f1 - score.f1 > SIGNIFICANT * paired_error(score, other) + 1e-9


def allowance(labels: int, labels_before: int, error: float) -> float:
    """The points by which a model with more labels may trail and still be likelier better than worse.

    The measured difference is weighed against the gain that more labels usually bring. The larger the test
    set, the less that counts.
    """
    if labels <= labels_before:
        return 0
    doublings = math.log2(labels / labels_before) if labels_before else 1
    return min(USUAL_GAIN * doublings * (error / USUAL_SPREAD) ** 2, MOST_ALLOWANCE)


def _trails(point: Point, best: Point) -> str | None:
    error = paired_error(point.scores[TEST], best.scores[TEST])
    trails = best.f1 - point.f1 > allowance(point.labels, best.labels, error) + 1e-9
    return _below(point, best, TEST) if trails else None


def _lost_set(point: Point, best: Point) -> str | None:
    for name, score in point.scores.items():
        if name in best.scores and shown_worse(score, best.scores[name]):
            return _below(point, best, name)
    return None


def _below(point: Point, best: Point, name: str) -> str:
    score, other = point.scores[name], best.scores[name]
    error = SIGNIFICANT * paired_error(score, other)
    return f"{other.f1 - score.f1:.1f} F1 (± {error:.1f}) below round {best.round.number} on {name}"


def _lost_kind(point: Point, best: Point, by_kind: Callable[[Point], KindScores]) -> str | None:
    """Find a kind of question on which the score has halved, by more than chance among many kinds allows."""
    now = by_kind(point)
    for kind, before in by_kind(best).items():
        # A model that hardly ever answers is perfect on these, and any that learns to answer is not.
        if kind == UNANSWERABLE and shown_worse(best.scores[TEST], point.scores[TEST]):
            continue
        losses = before - now[kind]
        error = losses.std(ddof=1) / len(losses) ** 0.5
        if now[kind].mean() < before.mean() / 2 and losses.mean() > max(3 * error, 20):
            return (
                f"on {kind} it scores {now[kind].mean():.1f} F1, where round {best.round.number} scores "
                f"{before.mean():.1f}"
            )
    return None
