"""Tests the forecast and the stop rules on simulated learning curves, whose truth is known.

    python benchmarks/stopping.py --seeds 1 2 3 --curves 90

Prints the tables of docs/forecast.md. A cell is the mean over the seeds, then their lowest and highest.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from spanloop.roi.curve import SATURATION, LearningCurve
from spanloop.roi.shapes import Floats

SHAPES = ("power", "exponential", "sigmoid", "power", "exponential", "sigmoid in log labels")
MIN_GAIN = 0.2  # points for the next 100 labels
FORECAST_AFTER = 10  # rounds


@dataclass(frozen=True)
class Campaign:
    labels: Floats
    pool: float
    truth: Callable[[Floats], Floats]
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


def standard(shape: str, rng: np.random.Generator) -> Campaign:
    labels = rng.integers(50, 401) * np.arange(1.0, rng.integers(20, 61) + 1)
    return _campaign(shape, labels, labels[-1], rng)


def _campaign(shape: str, labels: Floats, pool: float, rng: np.random.Generator) -> Campaign:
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
    first = whole * rng.uniform(0.3, 0.75)
    slope = (whole - first) / (rising(pool) - rising(labels[0]))
    sd = rng.uniform(0.2, 0.8) * (pool / 4 / labels) ** rng.uniform(0.25, 0.5)
    return Campaign(
        labels, pool, lambda n: np.maximum(whole + slope * (rising(n) - rising(pool)), 0), rng.normal(0, sd)
    )


def noisy(shape: str, rng: np.random.Generator) -> Campaign:
    campaign = standard(shape, rng)
    return replace(campaign, noise=3 * campaign.noise)


def flat_start(shape: str, rng: np.random.Generator) -> Campaign:
    """Three to eight rounds at a low score come before the usual curve."""
    campaign = standard(shape, rng)
    delay, floor = campaign.labels[rng.integers(2, 8)], rng.uniform(2, 15)
    return replace(campaign, truth=lambda n: np.where(n <= delay, floor, campaign.truth(n - delay)))


def zero_point(shape: str, rng: np.random.Generator) -> Campaign:
    """The untrained model is scored too, and gets 0 to 15."""
    campaign, untrained = standard(shape, rng), rng.uniform(0, 15)
    return Campaign(
        np.append(0, campaign.labels),
        campaign.pool,
        lambda n: np.where(n == 0, untrained, campaign.truth(n)),
        np.append(0, campaign.noise),
    )


def large_pool(shape: str, rng: np.random.Generator) -> Campaign:
    """The rounds end at 5% of a pool of 40,000."""
    return _campaign(shape, 100 * np.arange(1.0, 21), 40_000, rng)


def competent(shape: str, rng: np.random.Generator) -> Campaign:
    """A checkpoint that starts at 65 to 85, and gains only 0 to 6 points from the whole pool."""
    campaign = standard(shape, rng)
    start, rise = rng.uniform(65, 85), rng.uniform(0, 6)
    low, high = campaign.true(campaign.labels[0]), campaign.true(campaign.pool)
    return replace(campaign, truth=lambda n: start + rise * (campaign.truth(n) - low) / (high - low))


def shared_test_error(shape: str, rng: np.random.Generator) -> Campaign:
    """The test sample errs by 1.5 points in all rounds alike, plus a random walk of 0.4 a doubling."""
    campaign = standard(shape, rng)
    doublings = np.diff(np.log2(campaign.labels), prepend=np.log2(campaign.labels[0]))
    errors = rng.normal(0, 1.5, (201, 1)) + rng.normal(0, 0.4 * doublings**0.5, (201, len(doublings))).cumsum(1)
    return replace(campaign, noise=campaign.noise + errors[0], resampled=errors[1:])


def slow_and_noisy(shape: str, rng: np.random.Generator) -> Campaign:
    """Like MiniLM on SQuAD, whatever the shape: about 53 at 200 labels and 80 at 12,000."""
    labels = 200 * np.arange(1.0, 61)
    first, whole, power = rng.uniform(48, 58), rng.uniform(77, 83), rng.uniform(0.15, 0.35)
    depth = (whole - first) / (1 - 60**-power)
    noise = rng.normal(0, rng.uniform(1, 1.5) * (1000 / labels) ** 0.25)
    return Campaign(labels, labels[-1], lambda n: first + depth * (1 - (n / 200) ** -power), noise)


SCENARIOS = (standard, noisy, slow_and_noisy, flat_start, zero_point, large_pool, competent, shared_test_error)


def measure(campaign: Campaign) -> dict[str, float]:
    """One campaign's figures. A rule that never fires stops at the last round."""
    labels, scores = campaign.labels, campaign.scores
    stops: dict[str, int] = {}
    seconds = []
    for last in range(len(labels)):
        if last >= 3 and max(scores[last - 2 : last + 1]) - max(scores[: last - 2]) <= 0.5:
            stops.setdefault("patience", last)
        if not {"saturated", "min_gain"} <= stops.keys():
            start = time.process_time()
            curve = campaign.fit(last + 1)
            seconds.append(time.process_time() - start)
            if curve.saturated(campaign.pool):
                stops.setdefault("saturated", last)
            if curve.can_tell and curve.gain(labels[last], labels[last] + 100).high < MIN_GAIN:
                stops.setdefault("min_gain", last)

    whole = campaign.true(campaign.pool)
    batches = np.arange(1, campaign.pool // np.diff(labels)[-1] + 1) * np.diff(labels)[-1]
    saturation = batches[np.argmax(campaign.truth(batches) >= SATURATION * whole)]
    figures = {"needed": saturation / campaign.pool, "fit": 1000 * max(seconds)}
    for rule in ("saturated", "patience"):
        # Where the rounds end before the pool does, going on is right: the rule has lost nothing yet.
        stop = labels[stops[rule]] if rule in stops else campaign.pool
        figures[f"{rule} kept"] = campaign.true(stop) >= 0.99 * whole
        figures[f"{rule} used"] = stop / campaign.pool
        figures[f"{rule} ratio"] = stop / saturation
    figures["within"] = figures["saturated kept"] and figures["saturated ratio"] <= 1.15

    gains = campaign.truth(labels + 100) - campaign.truth(labels)
    stop = stops.get("min_gain", len(labels) - 1)
    due = min(np.flatnonzero(gains >= MIN_GAIN).max(initial=-1) + 1, len(labels) - 1)
    figures["gain right"] = "min_gain" not in stops or stop >= due
    figures["gain late"] = stop - due
    figures["gain lost"] = whole - campaign.true(labels[stop]) if "min_gain" in stops else 0

    rounds = FORECAST_AFTER + int(labels[0] == 0)
    curve, now = campaign.fit(rounds), labels[rounds - 1]
    forecast, gain, truth = curve.forecast(2 * now), curve.gain(now, 2 * now), campaign.true(2 * now)
    figures["error"] = abs(forecast.value - truth)
    figures["width"] = forecast.high - forecast.low
    figures["covered"] = forecast.low <= truth <= forecast.high
    figures["gain covered"] = gain.low <= truth - campaign.true(now) <= gain.high
    return figures


# Columns: heading, figure, format.
TABLES = (
    (
        ("`saturated`: kept 99%", "saturated kept", ".0%"),
        ("labels, x true point", "saturated ratio", ".2f"),
        ("kept 99% within 1.15x", "within", ".0%"),
        ("patience: kept 99%", "patience kept", ".0%"),
        ("labels, x true point", "patience ratio", ".2f"),
    ),
    (
        ("pool needed", "needed", ".0%"),
        ("`saturated` used", "saturated used", ".0%"),
        ("patience used", "patience used", ".0%"),
        ("a campaign's slowest fit, CPU ms", "fit", ".0f"),
    ),
    (
        ("mean error", "error", ".2f"),
        ("interval's width", "width", ".1f"),
        ("covers the score", "covered", ".0%"),
        ("covers the gain", "gain covered", ".0%"),
    ),
    (
        ("`min_gain`: not early", "gain right", ".0%"),
        ("rounds late", "gain late", ".1f"),
        ("points left in the pool", "gain lost", ".1f"),
    ),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--curves", type=int, default=90, help="for each seed and hard case; standard gets twice")
    arguments = parser.parse_args()

    rows: dict[str, dict[int, list[dict[str, float]]]] = defaultdict(lambda: defaultdict(list))
    for scenario in SCENARIOS:
        for seed in arguments.seeds:
            for number in range(arguments.curves * (2 if scenario is standard else 1)):
                shape = SHAPES[number % len(SHAPES)]
                figures = measure(scenario(shape, np.random.default_rng([seed, number])))
                rows[scenario.__name__.replace("_", " ")][seed].append(figures)
                if scenario is standard:
                    rows[f"- {shape}"][seed].append(figures)

    for columns in TABLES:
        print("\n| curves |", " | ".join(heading for heading, _, _ in columns), "|")
        print("|---" * (len(columns) + 1) + "|")
        for name, by_seed in rows.items():
            cells = []
            for _, figure, form in columns:
                means = [np.mean([run[figure] for run in runs]) for runs in by_seed.values()]
                cells.append(f"{np.mean(means):{form}} ({min(means):{form}} to {max(means):{form}})")
            print("|", name, "|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
