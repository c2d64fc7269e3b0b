"""An arm's learning curve on one test set, with draws that show its uncertainty."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import isotonic_regression

from spanloop.core.metrics import resampled_means
from spanloop.forecast.curve import SATURATION
from spanloop.study.record import SimulatedRound

DRAWS = 2000


@dataclass(frozen=True)
class Interval:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Interval":
        """From a figure of each row of `Curve.f1`."""
        low, high = np.quantile(values[1:], [0.025, 0.975], method="nearest")
        return cls(float(values[0]), float(low), float(high))


@dataclass(frozen=True)
class Curve:
    labels: np.ndarray  # [rounds]
    # [1 + DRAWS, rounds]: the mean over seeds, then what other seeds and test contexts might have given.
    # A row draws the same seeds and contexts in every arm, so differences between arms are paired.
    f1: np.ndarray
    seeds: int

    @classmethod
    def of(cls, runs: Sequence[Sequence[SimulatedRound]], test: str, contexts: Sequence[Hashable]) -> "Curve":
        """`runs` has the rounds of each seed. A seed that ran out of questions stays at its last round."""
        length = max(map(len, runs))
        padded = [[run[min(i, len(run) - 1)] for i in range(length)] for run in runs]
        scores = np.array([[one.f1[test] for one in run] for run in padded])
        by_seed = scores.mean(axis=2)
        draws = resampled_means(scores.mean(axis=0).T, contexts, DRAWS) + _seed_errors(by_seed)
        labels = np.mean([[one.labels for one in run] for run in padded], axis=0)
        return cls(labels, np.vstack([by_seed.mean(axis=0), draws.clip(0, 100)]), len(runs))

    def area(self, low: float, high: float) -> np.ndarray:
        """The mean height of the curve from `low` to `high` labels, which may be one point."""
        grid = np.unique(np.clip(self.labels, low, high))
        heights = np.array([np.interp(grid, self.labels, row) for row in self.f1])
        return np.asarray(np.trapezoid(heights, grid) / (high - low)) if low < high else heights[:, 0]

    def rising(self) -> "Curve":
        """The nearest curve that never falls, so that neither a lucky round nor a dip decides a crossing."""
        return replace(self, f1=np.array([isotonic_regression(row).x for row in self.f1]))

    def labels_to_reach(self, targets: np.ndarray) -> np.ndarray:
        """Where each row first reaches its target."""
        rows = np.arange(len(self.f1))
        after = (self.f1 >= targets[:, None]).argmax(axis=1)
        before = np.maximum(after - 1, 0)
        rise = self.f1[rows, after] - self.f1[rows, before]
        share = np.divide(targets - self.f1[rows, before], rise, out=np.zeros(len(rows)), where=rise > 0)
        return np.asarray(self.labels[before] + share * (self.labels[after] - self.labels[before]))

    def saturation(self, full: "Curve") -> np.ndarray:
        """The first round's labels that give nearly the full data's F1; infinite if none does."""
        reached = self.f1 >= SATURATION * full.f1[:, -1:]
        return np.where(reached.any(axis=1), self.labels[reached.argmax(axis=1)], np.inf)


def shared_labels(curves: Collection[Curve]) -> tuple[float, float] | None:
    """The range that all the curves cover, if there is one."""
    low, high = max(curve.labels[0] for curve in curves), min(curve.labels[-1] for curve in curves)
    return (low, high) if low <= high else None


def labels_saved(curve: Curve, baseline: Curve, earliest: float) -> np.ndarray | None:
    """The percentage of the baseline's labels that the curve does without, at the lower of their last F1s.

    Counts start at `earliest`: an arm whose first round comes later may have been there as early, unmeasured.
    None if the baseline's checkpoint had that F1 without any labels. A draw in which it had counts as 0.
    """
    curve, baseline = curve.rising(), baseline.rising()
    targets = np.minimum(curve.f1[:, -1], baseline.f1[:, -1])
    needs_labels = (baseline.labels[0] > 0) | (baseline.f1[:, 0] < targets)
    if not needs_labels[0]:
        return None
    ours, theirs = (one.labels_to_reach(targets).clip(earliest) for one in (curve, baseline))
    return np.asarray(100 * (1 - np.divide(ours, theirs, out=np.ones(len(ours)), where=needs_labels)))


def _seed_errors(by_seed: np.ndarray) -> np.ndarray:
    """Draws of the error of the mean over seeds. Student's t: a bootstrap of three seeds is far too sure."""
    seeds = len(by_seed)
    if seeds == 1:
        return np.zeros((DRAWS, 1))
    rng = np.random.default_rng(1)
    weights = rng.normal(size=(DRAWS, seeds)) / np.sqrt(seeds * rng.chisquare(seeds - 1, (DRAWS, 1)))
    return np.asarray(weights @ (by_seed - by_seed.mean(axis=0)))
