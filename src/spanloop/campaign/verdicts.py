"""What each test set's learning curve says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spanloop.campaign.curve import Point
from spanloop.config import Stop
from spanloop.forecast.curve import CONFIDENCE, SATURATION, Forecast, LearningCurve
from spanloop.ledger.batches import ProbeDetails

ROUNDS_TO_STOP = 3


@dataclass(frozen=True)
class Verdict:
    name: str
    watched: bool  # The stop rules wait for it.
    curve: LearningCurve
    origin: int  # The labels at which this set's curve starts: above 0 for a set that came with new data.
    labels: int  # Of the last round.
    probability: float | None  # Of saturation. None: it cannot tell yet.
    saturated_at: int | None  # Labels.
    can_tell: bool  # It has enough rounds for a forecast, and has not fallen.
    can_stop: bool  # And enough of them are whole rounds for a stop rule to act.

    def forecast(self, labels: int) -> Forecast:
        return self.curve.forecast(max(labels - self.origin, 0))

    def gain(self, more: int) -> Forecast | None:
        """What so many more labels should add. None: it cannot tell yet."""
        now = self.labels - self.origin
        return self.curve.gain(now, now + more) if self.can_tell else None


def verdict(
    name: str,
    points: Sequence[Point],
    stop: Stop,
    whole_pool: int,
    probe: ProbeDetails | None = None,
    has_fallen: bool = False,
) -> Verdict | None:
    """Fit a set's curve to the points that were scored on it. None: there are none.

    `whole_pool` is the training labels that the campaign would have in the end. `probe` is the set's batch,
    if the set is a sample of new data.
    """
    scored = [point for point in points if name in point.scores]
    if not scored:
        return None
    origin = min(probe.labels, scored[0].labels) if probe else 0
    labels, whole = [point.labels - origin for point in scored], whole_pool - origin
    curve = LearningCurve.fit(
        labels,
        [point.scores[name].f1 for point in scored],
        np.array([point.scores[name].resamples for point in scored]).T,
    )
    can_tell = curve.can_tell and not has_fallen
    can_stop = (
        can_tell and sum(p.round.role == "round" and p.labels > origin for p in scored) >= ROUNDS_TO_STOP
    )
    probability = saturated_at = None
    # With nothing left to label, the last round is the whole pool's, and that says nothing of the curve.
    if can_stop and whole > labels[-1]:
        threshold = stop.saturation or SATURATION
        probability = curve.saturation_probability(whole, threshold)
        if curve.saturated(whole, threshold):
            sure = (n for n in labels if curve.saturation_probability(whole, threshold, at=n) >= CONFIDENCE)
            saturated_at = origin + next(sure, labels[-1])
    watched = bool(probe.worse) if probe else name in stop.watch
    return Verdict(
        name, watched, curve, origin, scored[-1].labels, probability, saturated_at, can_tell, can_stop
    )
