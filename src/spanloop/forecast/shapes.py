"""The shapes that a learning curve may have, and how plausible each is before any score is seen.

A shape gives the share of the total rise that is still to come at x labels. Label counts are in units of
about the last round's, so that the same shapes serve a campaign of any size.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Family:
    remaining: Callable[[Floats, Floats], Floats]  # of x / scale, and the bend
    scales: tuple[float, float]  # both ranges are uniform in the logarithm
    bends: tuple[float, float]
    weight: float
    rise: float = 0.45  # the share of the way to a score of 100 that such a curve tends to go
    slow_start: bool = False


def _logistic(x: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -x))


FAMILIES = {
    # Nearly straight in log labels, as fine-tuned transformers are over the budgets that people have.
    "slow power": Family(lambda x, c: (1 + x) ** -c, (1e-4, 0.1), (0.05, 0.3), 0.17, rise=0.7),
    "power": Family(lambda x, c: (1 + x) ** -c, (1e-4, 0.1), (0.25, 1.2), 0.19, rise=0.55),
    "exponential": Family(lambda x, c: np.exp(-x), (0.03, 2), (1, 1), 0.3),
    # Passes for an exponential until its long tail shows. With less weight, such curves are stopped early.
    "sigmoid in log labels": Family(lambda x, c: 1 / (1 + x**c), (0.02, 1.5), (1, 3), 0.2, rise=0.5),
    "sigmoid": Family(lambda x, c: _logistic(c - x), (0.02, 1), (1, 8), 0.14, slow_start=True),
}
_SCALE_STEPS, _BEND_STEPS = 24, 8


@dataclass(frozen=True)
class Shapes:
    """Many shapes at once. `scale` and `bend` are places within the family's ranges, from 0 to 1."""

    family: Indices
    scale: Floats
    bend: Floats

    @classmethod
    def grid(cls) -> "Shapes":
        family, scale, bend = np.indices((len(FAMILIES), _SCALE_STEPS, _BEND_STEPS)).reshape(3, -1)
        return cls(family, (scale + 0.5) / _SCALE_STEPS, (bend + 0.5) / _BEND_STEPS)

    def take(self, index: Indices) -> "Shapes":
        return Shapes(self.family[index], self.scale[index], self.bend[index])

    def jittered(self, rng: np.random.Generator) -> "Shapes":
        """Each shape moved to a random place in its cell of the grid."""
        along, across = rng.uniform(-0.5, 0.5, (2, len(self.family)))
        return Shapes(self.family, self.scale + along / _SCALE_STEPS, self.bend + across / _BEND_STEPS)

    def prior(self, slow_start: float) -> Floats:
        """`slow_start` scales the weight of the families that begin flat and take off later."""
        weights = [family.weight * (slow_start if family.slow_start else 1) for family in FAMILIES.values()]
        return np.array(weights)[self.family]

    def rise(self) -> Floats:
        return np.array([family.rise for family in FAMILIES.values()])[self.family]

    def remaining(self, x: Floats) -> Floats:
        """An array [shapes, x]."""
        result = np.empty((len(self.family), len(x)))
        for number, family in enumerate(FAMILIES.values()):
            rows = self.family == number
            scale = _log_between(*family.scales, self.scale[rows, None])
            result[rows] = family.remaining(x / scale, _log_between(*family.bends, self.bend[rows, None]))
        return result


def _log_between(low: float, high: float, place: Floats) -> Floats:
    return low * (high / low) ** place
