"""The learning curve: what score more labels will give, and whether they still pay."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spanloop.core.errors import InputError
from spanloop.forecast.posterior import DRAWS, MIN_ROUNDS, draw_curves
from spanloop.forecast.sample_error import SampleError
from spanloop.forecast.shapes import Floats

SATURATION = 0.995  # of the whole pool's score, as in Kratzwald et al. 2020
CONFIDENCE = 0.8  # the probability of saturation at which `saturated` says yes

# Learning has begun once the scores are this far above the first ones, or above what guessing can score, and
# stay there for so many rounds.
_LIFT, _GUESSING, _STAYS = 6, 25, 3
_USUAL_ROUNDS = 10
# A few rounds can look level by chance. In a pool of more than so many times the labels so far, each further
# doubling takes a tenth off the probability of saturation.
_REACH, _DOUBT = 10, 0.15


@dataclass(frozen=True, slots=True)
class Forecast:
    """A median with its 80% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Floats) -> "Forecast":
        # Without interpolation, because draws may be infinite.
        return cls(*np.quantile(draws, [0.5, 0.1, 0.9], method="inverted_cdf").tolist())


class LearningCurve:
    """The expected score, 0 to 100, by number of labels. The same rounds always give the same answers.

    `can_tell` is False until there are enough rounds since learning began: no stop rule should act before.
    `noise` is the standard deviation of a round's score about the curve, at the last round.
    """

    def __init__(self, labels: Floats, scores: Floats, resamples: Floats | None) -> None:
        """Takes checked arrays in rising order of labels: use `fit`."""
        self._labels, self._scores = labels, scores
        self._start, learning = _take_off(labels, scores)
        self._origin = labels[self._start - 1] if self._start else 0.0
        # A few rounds have seen less of the curve than many, so its bend probably lies further ahead.
        ahead = max(_USUAL_ROUNDS / (len(labels) - self._start), 1)
        self._unit = ahead * (labels[-1] - self._origin) or 100.0
        x = (labels[self._start :] - self._origin) / self._unit
        self._error = (
            SampleError.none() if resamples is None else SampleError.fit(x, resamples[:, self._start :])
        )
        rng = np.random.default_rng(0)
        self._curves = draw_curves(x, scores[self._start :], self._error.scatter, rng)
        self._off_curve_noise = rng.normal(0, self._curves.noise)
        self.can_tell: bool = len(np.unique(labels[learning:])) >= MIN_ROUNDS
        self.noise: float = float(np.median(self._curves.noise))

    @classmethod
    def fit(cls, labels: ArrayLike, scores: ArrayLike, resamples: ArrayLike | None = None) -> "LearningCurve":
        """Fits each round's score to its count of training labels.

        `resamples` is an array [draws, rounds] of the same scores under bootstrap resamples of the test
        contexts, each draw using one resample for all rounds. With it, every answer includes the test
        sample's error.
        """
        counts, values = _checked("labels", labels, 1), _checked("scores", scores, 1, most=100)
        if len(counts) != len(values) or not len(counts):
            raise InputError(
                "A learning curve needs at least one round, and a score for each label count: "
                f"got {len(counts)} counts and {len(values)} scores."
            )
        order = np.lexsort((values, counts))
        order = order[~_failed(values[order])]
        if resamples is None:
            return cls(counts[order], values[order], None)
        draws = _checked("resamples", resamples, 2, most=100)
        if len(draws) < 2 or draws.shape[1] != len(counts):
            raise InputError(
                f"resamples must be two or more draws of {len(counts)} rounds, not {draws.shape}."
            )
        return cls(counts[order], values[order], draws[:, order])

    def forecast(self, labels: float) -> Forecast:
        """The expected score at so many labels. A single round scatters about it by `noise`."""
        return Forecast.of(self._draws([labels])[:, 0])

    def gain(self, start: float, end: float) -> Forecast:
        """The rise of the expected score from `start` labels to `end`."""
        before, after = self._draws([start, end]).T
        return Forecast.of(after - before)

    def saturation_probability(
        self, pool_size: float, threshold: float = SATURATION, at: float | None = None
    ) -> float:
        """The chance that the last round, or `at` labels, gives `threshold` of the whole pool's score."""
        if not 0 < threshold <= 1:
            raise InputError(f"The saturation threshold must be above 0 and at most 1, not {threshold}.")
        at = self._labels[-1] if at is None else at
        now, whole = self._draws([at, pool_size]).T
        if at >= pool_size:
            return 1.0
        trust = min(_REACH * self._labels[-1] / pool_size, 1) ** _DOUBT
        return float(trust * np.mean(now >= threshold * whole))

    def saturated(self, pool_size: float, threshold: float = SATURATION) -> bool:
        """Whether the score is, with confidence, `threshold` of what the whole pool would give."""
        return self.saturation_probability(pool_size, threshold) >= CONFIDENCE and self.can_tell

    def labels_for(self, target: float, pool_size: float) -> Forecast:
        """The label count at which the expected score first reaches `target`: math.inf if beyond the pool."""
        _checked("The target score", target, 0)
        return self._labels_reaching(np.full(DRAWS, target), pool_size)

    def labels_for_gain(self, start: float, gain: float, pool_size: float) -> Forecast:
        """The label count at which the expected score has risen by `gain` since `start` labels."""
        return self._labels_reaching(self._draws([start])[:, 0] + gain, pool_size, start)

    def _labels_reaching(self, target: Floats, pool_size: float, start: float = 0) -> Forecast:
        """`target` has one score for each draw."""
        _checked("The pool size", pool_size, 0)
        counts = np.geomspace(start + 1, pool_size + 1, 200) - 1
        counts[-1] = pool_size
        scores = self._draws(counts)
        reached = scores >= target[:, None]
        after = reached.argmax(axis=1)
        before = np.maximum(after - 1, 0)
        low, high = scores[np.arange(DRAWS), before], scores[np.arange(DRAWS), after]
        share = (target - low) / np.maximum(high - low, 1e-12)
        crossing = np.ceil(counts[before] + share * (counts[after] - counts[before]))
        return Forecast.of(np.where(reached.any(axis=1), np.minimum(crossing, pool_size), math.inf))

    def _draws(self, labels: ArrayLike) -> Floats:
        """Equally likely expected scores, as an array [draws, labels]."""
        counts = _checked("Label counts", labels, 1)
        x = np.maximum(counts - self._origin, 0) / self._unit
        # Before a curve's first round, the scores seen there are the better guide.
        first = (self._start + self._curves.first)[:, None]
        off_curve = (counts < self._labels[first]) & (first > 0)
        seen = np.interp(counts, self._labels, self._scores) + self._off_curve_noise[:, None]
        scores = np.where(off_curve, seen, self._curves.scores(x))
        error = self._error.at(x)
        return np.clip(scores + error[np.arange(DRAWS) % len(error)], 0, 100)


def _failed(scores: Floats) -> NDArray[np.bool_]:
    """Marks rounds whose training diverged: one of them would pass for noise and blur every later answer."""
    neighbours = np.minimum(scores[:-2], scores[2:])
    failed = np.zeros(len(scores), dtype=bool)
    failed[1:-1] = (scores[1:-1] < neighbours / 2) & (neighbours > _GUESSING)
    return failed


def _take_off(labels: Floats, scores: Floats) -> tuple[int, int]:
    """The index of the first round on the curve, and of the first that shows learning."""
    # A model that was never fine-tuned is not on the curve of those that were: the first labels may lift it
    # by 50 points, or cost it a few.
    start = int((labels == 0).sum()) if labels[-1] else 0
    floor = scores[start : start + 2].mean()
    above = scores > min(floor + _LIFT, _GUESSING)
    rise = next((i for i in range(start, len(scores)) if above[i : i + _STAYS].all()), len(scores))
    if rise < start + 2:
        return start, start
    if rise == len(scores):
        return start, rise
    # Rounds that stay at the score of guessing until a leap are not on it either. A gradual start is.
    leap = scores[rise] - scores[rise - 1] > 2 * max(scores[rise - 1] - floor, _LIFT / 2)
    return (rise if leap and labels[rise] > labels[rise - 1] else start), rise


def _checked(name: str, values: ArrayLike, dimensions: int, most: float = math.inf) -> Floats:
    form = ("a number", "a list of numbers", "a table of numbers")[dimensions]
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be {form}.") from None
    if array.ndim != dimensions:
        raise InputError(f"{name} must be {form}.")
    # A mean of perfect scores may exceed 100 by a rounding error.
    bad = array[~(np.isfinite(array) & (array >= 0) & (array <= most + 1e-6))]
    if bad.size:
        allowed = "finite and not negative" if most == math.inf else f"from 0 to {most:g}"
        raise InputError(f"{name} must be {allowed}, not {bad[0]:g}.")
    return array
