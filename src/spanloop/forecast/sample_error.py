"""The test sample's error, which every round shares and the curve alone cannot show."""

from dataclasses import dataclass

import numpy as np

from spanloop.forecast.shapes import Floats


@dataclass(frozen=True)
class SampleError:
    """How another test sample would move the curve: a shift and a tilt for each resample.

    What is left changes from round to round. The curve's own scatter holds that part already, so it is kept
    out of the shift and the tilt, and only its size is reported, as `scatter`.
    """

    shift: Floats
    tilt: Floats
    centre: float
    scatter: float

    @classmethod
    def none(cls) -> "SampleError":
        return cls(np.zeros(1), np.zeros(1), 0.0, 0.0)

    @classmethod
    def fit(cls, x: Floats, resamples: Floats) -> "SampleError":
        errors = resamples - resamples.mean(axis=0)
        shift = errors.mean(axis=1)
        centre = float(_position(x).mean())
        position = _position(x) - centre
        spread = position @ position
        if x[0] == x[-1]:
            return cls(shift, np.zeros_like(shift), centre, 0.0)
        tilt = (errors * position).sum(axis=1) / spread
        residuals = errors - shift[:, None] - tilt[:, None] * position
        variance = (residuals**2).sum(axis=1).mean() / max(len(x) - 2, 1)
        return cls(
            _shrunk(shift, variance / len(x)),
            _shrunk(tilt, variance / spread),
            centre,
            float(np.sqrt(variance)),
        )

    def at(self, x: Floats) -> Floats:
        """An array [resamples, x]."""
        return self.shift[:, None] + self.tilt[:, None] * (_position(x) - self.centre)


def _position(x: Floats) -> Floats:
    """A model changes about as much with every doubling of its labels. The offset keeps zero finite."""
    return np.log(x + 0.05)


def _shrunk(values: Floats, variance: float) -> Floats:
    """The values, scaled so that their variance is less by `variance`."""
    return values * np.sqrt(1 - variance / values.var()) if values.var() > variance else np.zeros_like(values)
