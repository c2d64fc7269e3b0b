"""Choose the model to serve: the newest that is not shown worse than the best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spanloop.campaign.curve import Point

# Standard errors by which a model must trail to count as worse: one-sided, 2.5% on each set.
SIGNIFICANT = 1.96


@dataclass(frozen=True)
class Choice:
    champion: Point
    reasons: dict[int, str]  # By round id.
    promoted: set[int]  # The ids of the rounds that were the champion in their time.


def choose_champion(points: Sequence[Point]) -> Choice:
    """Choose among all rounds anew and in order, so that a corrected test label can change the outcome."""
    champion = best = points[0]
    reasons = {champion.round.id: "Promoted: it is the first model."}
    promoted = {champion.round.id}
    for point in points[1:]:
        if loss := _shown_worse(point, best):
            reasons[point.round.id] = f"Not promoted: {loss}."
            continue
        reasons[point.round.id] = (
            f"Promoted: not shown worse than round {best.round.number}, the best so far."
        )
        champion = point
        promoted.add(point.round.id)
        # Measured against the best and not the last, small losses cannot add up unseen.
        if point.f1 >= best.f1:
            best = point
    return Choice(champion, reasons, promoted)


def _shown_worse(point: Point, best: Point) -> str | None:
    for name, score in point.scores.items():
        if name in best.scores:
            loss = best.scores[name].f1 - score.f1
            error = SIGNIFICANT * np.subtract(best.scores[name].resamples, score.resamples).std()
            if loss > error + 1e-9:
                return f"{loss:.1f} F1 (± {error:.1f}) below round {best.round.number} on {name}"
    return None
