"""Tests the forecast and the stop rules on simulated learning curves, whose truth is known.

    python benchmarks/stopping.py stop
    python benchmarks/stopping.py forecast
    python benchmarks/stopping.py time

Prints the figures of docs/forecast.md. A cell is the mean over the seeds, then their lowest and highest.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from spanloop.forecast.curve import SATURATION, LearningCurve
from spanloop.forecast.shapes import Floats

SHAPES = ("power", "exponential", "sigmoid", "power", "exponential", "sigmoid in log labels")
MIN_GAIN = 0.2  # points for the next 100 labels
FORECAST_AFTER = 10  # rounds, or as soon after as the curve can tell

Truth = Callable[[Floats], Floats]
Figures = dict[tuple[str, str], float]  # by heading and format


@dataclass(frozen=True)
class Campaign:
    labels: Floats
    pool: float
    truth: Truth
    noise: Floats  # what each round adds to the truth
    resampled: Floats | None = None  # what each resample of the test set adds to a round's score

    @property
    def scores(self) -> Floats:
        return np.clip(self.truth(self.labels) + self.noise, 0, 100)

    def true(self, labels: float) -> float:
        return float(self.truth(np.array([labels]))[0])

    def fit(self, rounds: int) -> LearningCurve:
        scores = self.scores[:rounds]
        resamples = None if self.resampled is None else np.clip(scores + self.resampled[:, :rounds], 0, 100)
        return LearningCurve.fit(self.labels[:rounds], scores, resamples)


def standard(shape: str, rng: Generator) -> Campaign:
    """The first round scores 30 to 75% of the whole pool's 60 to 90."""
    labels = _rounds(rng)
    return Campaign(labels, labels[-1], _truth(shape, labels[0], labels[-1], rng), _noise(labels, rng))


def other_formulas(shape: str, rng: Generator) -> Campaign:
    """From 10-45 towards 65-95, by formulas and ranges that had no part in choosing the priors."""
    labels = _rounds(rng)
    pool, bottom, top = labels[-1], rng.uniform(10, 45), rng.uniform(65, 95)
    offset, power = labels[0] * rng.uniform(0.5, 2), rng.uniform(0.4, 1.1)
    half, lag = pool * rng.uniform(0.03, 0.15), rng.uniform(2, 5)
    done = {
        "power": lambda n: 1 - (1 + n / offset) ** -power,
        "exponential": lambda n: 1 - 0.5 ** (n / half),
        "sigmoid": lambda n: np.exp(-lag * np.exp(-n / half)),
        "sigmoid in log labels": lambda n: 0.5 + np.arctan(lag / 2 * np.log(n / half)) / np.pi,
    }[shape]
    return Campaign(labels, pool, lambda n: bottom + (top - bottom) * done(n), _noise(labels, rng))


def small_rise(shape: str, rng: Generator) -> Campaign:
    """The whole pool adds only 8 to 20 points to the first round, so the noise weighs more."""
    return _rescaled(standard(shape, rng), rng.uniform(35, 70), rng.uniform(8, 20))


def triple_noise(shape: str, rng: Generator) -> Campaign:
    campaign = standard(shape, rng)
    return replace(campaign, noise=3 * campaign.noise)


def flat_start(shape: str, rng: Generator) -> Campaign:
    """Three to eight rounds at a low score come before the usual curve."""
    campaign = standard(shape, rng)
    delay, floor = campaign.labels[rng.integers(2, 8)], rng.uniform(2, 15)
    return replace(campaign, truth=lambda n: np.where(n <= delay, floor, campaign.truth(n - delay)))


def zero_point(shape: str, rng: Generator) -> Campaign:
    """The untrained model is scored too, and gets 0 to 15."""
    return _with_zero(standard(shape, rng), rng.uniform(0, 15))


def large_pool(shape: str, rng: Generator) -> Campaign:
    """The rounds end at 5% of a pool of 40,000."""
    labels, pool = 100 * np.arange(1.0, 21), 40_000
    return Campaign(labels, pool, _truth(shape, 100, pool, rng), _noise(labels, rng, pool))


def shared_test_error(shape: str, rng: Generator) -> Campaign:
    """The test sample errs by 1.5 points in all rounds alike, plus a random walk of 0.4 a doubling."""
    campaign = standard(shape, rng)
    doublings = np.diff(np.log2(campaign.labels), prepend=np.log2(campaign.labels[0]))
    walk = rng.normal(0, 0.4 * doublings**0.5, (201, len(doublings))).cumsum(axis=1)
    errors = rng.normal(0, 1.5, (201, 1)) + walk
    return replace(campaign, noise=campaign.noise + errors[0], resampled=errors[1:])


def like_minilm(shape: str, rng: Generator) -> Campaign:
    """Whatever the shape: about 53 at 200 labels, 5 to 6 points a doubling at 500, noise of 1 to 2."""
    labels = 200 * np.arange(1.0, 31)
    first, doubling, power = rng.uniform(50, 57), rng.uniform(5, 6), rng.uniform(0.05, 0.3)
    depth = doubling / np.log(2) * 2.5**power / power
    noise = rng.normal(0, rng.uniform(1, 2) * (500 / labels) ** rng.uniform(0, 0.25))
    return Campaign(labels, labels[-1], lambda n: first + depth * (1 - (n / 200) ** -power), noise)


def competent_start(shape: str, rng: Generator) -> Campaign:
    """A checkpoint that scores 70 to 80 at zero labels, and gains 0 to 6 points from the whole pool."""
    start = rng.uniform(70, 80)
    return _with_zero(_rescaled(standard(shape, rng), start, rng.uniform(0, 6)), start)


SCENARIOS = (
    standard,
    other_formulas,
    small_rise,
    triple_noise,
    flat_start,
    zero_point,
    large_pool,
    shared_test_error,
    like_minilm,
    competent_start,
)


def _rounds(rng: Generator) -> Floats:
    return rng.integers(50, 401) * np.arange(1.0, rng.integers(20, 61) + 1)


def _noise(labels: Floats, rng: Generator, pool: float | None = None) -> Floats:
    quarter = (pool or labels[-1]) / 4
    return rng.normal(0, rng.uniform(0.2, 0.8) * (quarter / labels) ** rng.uniform(0.25, 0.5))


def _truth(shape: str, batch: float, pool: float, rng: Generator) -> Truth:
    power, rate = rng.uniform(0.3, 1), rng.uniform(4, 15)
    middle, width = rng.uniform(0.03, 0.2), rng.uniform(0.03, 0.12)
    half, steepness = rng.uniform(0.02, 0.15), rng.uniform(1.5, 3)
    rising = {
        "power": lambda n: -(np.maximum(n, 1) ** -power),
        "exponential": lambda n: -np.exp(-rate * n / pool),
        "sigmoid": lambda n: np.tanh((n / pool - middle) / width / 2),
        "sigmoid in log labels": lambda n: -1 / (1 + (np.maximum(n, 0) / pool / half) ** steepness),
    }[shape]
    whole = rng.uniform(60, 90)
    slope = whole * (1 - rng.uniform(0.3, 0.75)) / (rising(pool) - rising(batch))
    return lambda n: np.maximum(whole + slope * (rising(n) - rising(pool)), 0)


def _rescaled(campaign: Campaign, first: float, rise: float) -> Campaign:
    low, high = campaign.true(campaign.labels[0]), campaign.true(campaign.pool)
    return replace(campaign, truth=lambda n: first + rise * (campaign.truth(n) - low) / (high - low))


def _with_zero(campaign: Campaign, untrained: float) -> Campaign:
    return Campaign(
        np.append(0, campaign.labels),
        campaign.pool,
        lambda n: np.where(n == 0, untrained, campaign.truth(n)),
        np.append(0, campaign.noise),
    )


def stop_figures(campaign: Campaign) -> Figures:
    labels, scores = campaign.labels, campaign.scores
    stops: dict[str, float] = {}
    for last, now in enumerate(labels):
        if last >= 3 and max(scores[last - 2 : last + 1]) - max(scores[: last - 2]) <= 0.5:
            stops.setdefault("patience", now)
        if not {"`saturated`", "min_gain"} <= stops.keys():
            curve = campaign.fit(last + 1)
            if curve.saturated(campaign.pool):
                stops.setdefault("`saturated`", now)
            if curve.can_tell and curve.gain(now, now + 100).high < MIN_GAIN:
                stops.setdefault("min_gain", now)

    whole, batch = campaign.true(campaign.pool), labels[-1] - labels[-2]
    batches = batch * np.arange(1, campaign.pool // batch + 1)
    saturation = batches[np.argmax(campaign.truth(batches) >= SATURATION * whole)]
    figures = {}
    for rule in ("`saturated`", "patience"):
        # A rule that has not fired when the rounds end has lost nothing, and is charged for the whole pool.
        stop = stops.get(rule, campaign.pool)
        kept = campaign.true(stop) >= 0.99 * whole
        figures[f"{rule} kept 99%", ".0%"] = kept
        figures[f"{rule} labels", ".2f"] = stop / saturation
        figures[f"{rule} both", ".0%"] = kept and stop <= 1.15 * saturation
    stop = stops.get("min_gain")
    early = stop is not None and campaign.true(stop + 100) - campaign.true(stop) >= MIN_GAIN
    figures["`min_gain` early", ".0%"] = early
    return figures


def forecast_figures(campaign: Campaign) -> Figures:
    for rounds in range(FORECAST_AFTER + int(campaign.labels[0] == 0), len(campaign.labels) + 1):
        curve, now = campaign.fit(rounds), campaign.labels[rounds - 1]
        if curve.can_tell:
            break
    forecast, truth = curve.forecast(2 * now), campaign.true(2 * now)
    gain, true_gain = curve.gain(now, now + 100), campaign.true(now + 100) - campaign.true(now)
    return {
        ("mean error", ".2f"): abs(forecast.value - truth),
        ("bias", "+.1f"): forecast.value - truth,
        ("interval's width", ".1f"): forecast.high - forecast.low,
        ("covers the score", ".0%"): forecast.low <= truth <= forecast.high,
        ("covers the next 100 labels' gain", ".0%"): gain.low <= true_gain <= gain.high,
    }


def print_table(figures: Callable[[Campaign], Figures], seeds: list[int], curves: int) -> None:
    for place, scenario in enumerate(SCENARIOS):
        runs = [
            figures(scenario(SHAPES[number % len(SHAPES)], np.random.default_rng([seed, place, number])))
            for seed in seeds
            for number in range(curves)
        ]
        if place == 0:
            print("| curves |", " | ".join(heading for heading, _ in runs[0]), "|")
            print("|---" * (len(runs[0]) + 1) + "|")
        table = np.reshape([list(run.values()) for run in runs], (len(seeds), curves, -1))
        _print_row(scenario.__name__.replace("_", " "), table, runs[0])
        if figures is forecast_figures and scenario in (standard, other_formulas):
            for shape in dict.fromkeys(SHAPES):
                _print_row(f"- {shape}", table[:, np.resize(SHAPES, curves) == shape], runs[0])


def _print_row(name: str, table: Floats, columns: Figures) -> None:
    """`table` is an array [seeds, curves, columns]."""
    cells = [
        f"{means.mean():{form}} ({means.min():{form}} to {means.max():{form}})"
        for means, (_, form) in zip(table.mean(axis=1).T, columns, strict=True)
    ]
    print("|", name, "|", " | ".join(cells), "|", flush=True)


def print_times() -> None:
    rng = np.random.default_rng(0)
    for rounds in (10, 60, 200):
        labels = 100 * np.arange(1.0, rounds + 1)
        scores = 85 - 40 * (labels / 100) ** -0.4 + rng.normal(0, 0.5, rounds)
        resamples = scores + rng.normal(0, 1, (1000, 1)) + rng.normal(0, 0.3, (1000, rounds))
        times = []
        for _ in range(30):
            start = time.process_time()
            LearningCurve.fit(labels, scores, resamples)
            times.append(1000 * (time.process_time() - start))
        print(f"{rounds} rounds, 1,000 resamples: CPU ms {np.median(times):.0f}, slowest {max(times):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["stop", "forecast", "time"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12, 13])
    parser.add_argument("--curves", type=int, help="a seed and row; by default 30 (stop) or 300 (forecast)")
    arguments = parser.parse_args()
    if arguments.what == "stop":
        print_table(stop_figures, arguments.seeds, arguments.curves or 30)
    elif arguments.what == "forecast":
        print_table(forecast_figures, arguments.seeds, arguments.curves or 300)
    else:
        print_times()


if __name__ == "__main__":
    main()
