"""Draws the curves that could have given the observed scores.

    score = top - depth * shape.remaining(labels) + noise

For a given shape this is a weighted straight-line fit, whose evidence has a closed form. So every shape is
weighed under every account of the noise, and curves are drawn in proportion to their evidence.
"""

from dataclasses import dataclass

import numpy as np

from spanloop.forecast.shapes import Floats, Indices, Shapes

DRAWS = 2000
MIN_ROUNDS = 4  # a shape has up to four parameters

# Noise shrinks as labels ** -decay.
_NOISE_DECAYS = np.array([0.1, 0.35, 0.6])
# Before the curve shows its own noise: so many points at the last round, with the weight of so many rounds.
_PRIOR_NOISE, _PRIOR_ROUNDS = 0.5, 2
# The first rounds may lie off the curve, when training is still erratic: so many rounds, at such odds. Their
# scores could be anywhere in a range of so many points.
_SKIPS, _SKIP_ODDS, _SKIPPED_RANGE = np.array([0, 1, 2, 4, 8]), 0.1, 30
# How far a model that learns may differ from its family's usual rise, as a share of the way to 100.
_RISE_SD = 0.23
# The rise of a model that has little to learn, in points.
_FLAT_RISE, _FLAT_RISE_SD = 2.0, 3.0
# Scores must stay under 100 up to this many of the shapes' units.
_HORIZON = 60.0


@dataclass(frozen=True)
class Curves:
    """Equally likely curves: every array has one entry a draw."""

    shapes: Shapes
    top: Floats
    depth: Floats
    noise: Floats  # standard deviation at the last round
    first: Indices  # the first round that lies on the curve

    def scores(self, x: Floats) -> Floats:
        """An array [draws, x]."""
        return self.top[:, None] - self.depth[:, None] * self.shapes.remaining(x)


def draw_curves(x: Floats, scores: Floats, least_noise: float, rng: np.random.Generator) -> Curves:
    """`x` holds the rising label counts, in the shapes' unit."""
    # The grid is too coarse for a long, quiet curve, so look again within its promising cells. The square
    # root keeps cells in play whose centre fits badly; dividing by the chance undoes the favour.
    grid = Shapes.grid()
    chance = _Fits(grid, x, scores, least_noise).evidence.sum(axis=(0, 1)) ** 0.5
    cells = _resample(chance, 1500, rng)
    shapes = grid.take(cells).jittered(rng)
    fits = _Fits(shapes, x, scores, least_noise)

    picks = _resample((fits.evidence / chance[cells]).ravel(), 3 * DRAWS, rng)
    kind, account, shape = np.unravel_index(picks, fits.evidence.shape)
    at = account, shape
    noise = np.sqrt(fits.squares[at] / rng.chisquare(fits.freedom[account, 0]))
    prior_mean, prior_sd = fits.rise_mean[kind, account, shape], fits.rise_sd[kind, account, 0]
    precision = fits.sxx[at] / noise**2 + prior_sd**-2
    rise = rng.normal((fits.sxy[at] / noise**2 + prior_mean / prior_sd**2) / precision, precision**-0.5)
    level = rng.normal(fits.mean_score[account, 0], noise / np.sqrt(fits.total_weight[account, 0]))
    depth = rise / fits.span[at]
    top = level + depth * fits.mean_remaining[at]

    # The normal prior has no bounds. Draws beyond them count only if the scores leave nothing else.
    possible = (top - depth * fits.at_horizon[shape] <= 100) & ((rise >= 0) | (kind == 1))
    keep = rng.permutation(_resample(np.where(possible, 1, 1e-3), DRAWS, rng))
    return Curves(shapes.take(shape[keep]), top[keep], depth[keep], noise[keep], fits.first[account[keep]])


class _Fits:
    """Weighted least squares of the scores on each shape, as arrays [accounts, shapes].

    An account of the noise says how quickly it decays and which round is the first on the curve. The slope is
    the rise from that round to the horizon, and has two kinds of prior: 0 for a model that learns, 1 for one
    that stays flat.
    """

    def __init__(self, shapes: Shapes, x: Floats, scores: Floats, least_noise: float) -> None:
        skips = _SKIPS[: max(1, np.searchsorted(_SKIPS, len(x) - MIN_ROUNDS, side="right"))]
        self.first = np.repeat(skips, len(_NOISE_DECAYS))
        decay = np.tile(_NOISE_DECAYS, len(skips))[:, None]
        on_curve = np.arange(len(x)) >= self.first[:, None]
        precision = (x / x[-1] if x[-1] else np.ones_like(x)) ** (2 * decay)
        weight = precision * on_curve

        remaining = shapes.remaining(x).T
        self.at_horizon = shapes.remaining(np.array([_HORIZON]))[:, 0]
        self.span = np.maximum(remaining[self.first] - self.at_horizon, 1e-100)
        self.total_weight = weight.sum(axis=1, keepdims=True)
        self.mean_remaining = _product(weight, remaining) / self.total_weight
        self.mean_score = weight @ scores[:, None] / self.total_weight
        centred = scores - self.mean_score
        sxx = _product(weight, remaining**2) - self.total_weight * self.mean_remaining**2
        self.sxx = np.maximum(sxx / self.span**2, 1e-12)
        self.sxy = -_product(weight * centred, remaining) / self.span
        residual = (weight * centred**2).sum(axis=1, keepdims=True) - self.sxy**2 / self.sxx
        self.squares = np.maximum(residual, 0) + _PRIOR_ROUNDS * max(_PRIOR_NOISE, least_noise) ** 2
        self.freedom = np.maximum(on_curve.sum(axis=1, keepdims=True) - 2, 0) + _PRIOR_ROUNDS

        headroom = np.maximum(100 - scores[self.first, None], 2)
        self.rise_mean = np.stack([shapes.rise() * headroom, np.full_like(sxx, _FLAT_RISE)])
        self.rise_sd = np.stack([_RISE_SD * headroom, np.full_like(headroom, _FLAT_RISE_SD)])
        # Flat scores mean "not started yet" when they are low, and may mean "nothing to learn" when high.
        competent = float(np.clip((scores[0] - 35) / 40, 1e-3, 0.98))
        prior = np.array([1 - competent / 2, competent / 2])[:, None, None] * shapes.prior(1 - competent)

        # Level and noise are integrated out; the slope is too, with the noise at its estimate.
        variance = self.squares / self.freedom
        spread = self.rise_sd**2 * self.sxx + variance
        log_evidence = (
            0.5 * (np.log(precision) * on_curve).sum(axis=1, keepdims=True)
            - 0.5 * np.log(self.total_weight)
            - 0.5 * self.freedom * np.log(2 * np.pi * np.e * variance)
            - 0.5 * np.log(self.freedom * spread / variance)
            - 0.5 * (self.sxy - self.rise_mean * self.sxx) ** 2 / (self.sxx * spread)
            - self.first[:, None] * np.log(_SKIPPED_RANGE)
            + (self.first[:, None] > 0) * np.log(_SKIP_ODDS)
        )
        self.evidence = prior * np.exp(log_evidence - log_evidence.max())


def _product(left: Floats, right: Floats) -> Floats:
    """`left @ right` without BLAS, whose threads make a fit several times slower on a busy machine."""
    return np.einsum("ij,jk->ik", left, right)


def _resample(weights: Floats, count: int, rng: np.random.Generator) -> Indices:
    """Systematic resampling, which adds less noise than independent draws."""
    total = np.cumsum(weights)
    return np.searchsorted(total, (rng.random() + np.arange(count)) / count * total[-1])
