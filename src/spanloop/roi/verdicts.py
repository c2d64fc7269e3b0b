"""What each test set's learning curve says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spanloop.roi.curve import CONFIDENCE, SATURATION, Forecast, LearningCurve
from spanloop.state import Point, State


@dataclass(frozen=True)
class Verdict:
    name: str
    watched: bool  # The stop rules wait for it.
    curve: LearningCurve
    origin: int  # The labels at which this set's curve starts: above 0 for a set that came with new data.
    labels: int  # Of the last round.
    probability: float | None  # Of saturation. None: it cannot tell yet.
    saturated_at: int | None  # Labels.

    def forecast(self, labels: int) -> Forecast:
        return self.curve.forecast(max(labels - self.origin, 0))

    def gain(self, more: int) -> Forecast | None:
        """What so many more labels should add. None: it cannot tell yet."""
        now = self.labels - self.origin
        return self.curve.gain(now, now + more) if self.curve.can_tell else None


def verdict(state: State, name: str, points: Sequence[Point] | None = None) -> Verdict | None:
    """Of the whole curve, or of its first `points`. None: no round has been scored on this set."""
    probe = next((batch.details for batch in state.batches if batch.details.get("set") == name), None)
    origin = probe["labels"] if probe else 0
    own = [point for point in (state.points if points is None else points) if name in point.scores]
    if not own:
        return None
    origin = min(origin, own[0].labels)
    labels = [point.labels - origin for point in own]
    curve = LearningCurve.fit(
        labels,
        [point.scores[name].f1 for point in own],
        np.array([point.scores[name].resamples for point in own]).T,
    )
    probability = saturated_at = None
    # With nothing left to label, the last round is the whole pool's, and that says nothing of the curve.
    if curve.can_tell and (whole := len(state.training) + state.remaining - origin) > labels[-1]:
        threshold = state.config.stop.saturation or SATURATION
        probability = curve.saturation_probability(whole, threshold)
        if curve.saturated(whole, threshold):
            sure = (n for n in labels if curve.saturation_probability(whole, threshold, at=n) >= CONFIDENCE)
            saturated_at = origin + next(sure, labels[-1])
    watched = bool(probe.get("worse")) if probe else name in state.config.stop.watch
    return Verdict(name, watched, curve, origin, own[-1].labels, probability, saturated_at)
