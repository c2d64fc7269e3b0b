"""The forecast's targets, on a small sample of curves with a known truth.

The curves differ from those of benchmarks/stopping.py, which measures the same on many more.
"""

import numpy as np
import pytest

from spanloop import LearningCurve


def simulate(number, noise=1.0, flat=0):
    """Label counts to the end of the pool, their true scores and their observed scores."""
    rng = np.random.default_rng([7, number])
    rounds = np.arange(1, rng.integers(20, 61) + 1)
    share = rounds / rounds[-1]
    to_come = [
        rounds ** -rng.uniform(0.35, 0.9),
        np.exp(-share / rng.uniform(0.06, 0.25)),
        1 / (1 + (share / rng.uniform(0.03, 0.12)) ** rng.uniform(1.5, 3)),
    ][number % 3]
    truth = rng.uniform(70, 90) - rng.uniform(20, 45) * to_come
    truth = np.append(np.full(flat, rng.uniform(3, 15)), truth)[: len(rounds)]
    scores = truth + rng.normal(0, noise * rng.uniform(0.2, 0.8) * (4 * share) ** -0.3)
    return rng.integers(50, 401) * rounds, truth, scores.clip(0, 100)


def stop(labels, scores):
    """The index of the round at which `saturated` first says yes."""
    fits = (LearningCurve.fit(labels[: last + 1], scores[: last + 1]) for last in range(len(labels)))
    return next(last for last, curve in enumerate(fits) if curve.saturated(labels[-1]))


def forecasts(count, **settings):
    """The mean error and the interval's coverage at 20 rounds, from 10."""
    errors, covered = [], []
    for number in range(count):
        labels, truth, scores = simulate(number, **settings)
        forecast = LearningCurve.fit(labels[:10], scores[:10]).forecast(labels[19])
        errors.append(abs(forecast.value - truth[19]))
        covered.append(forecast.low <= truth[19] <= forecast.high)
    return np.mean(errors), np.mean(covered)


def test_saturated_keeps_the_score_and_wastes_few_labels():
    kept, used = [], []
    for number in range(21):
        labels, truth, scores = simulate(number)
        last = stop(labels, scores)
        kept.append(truth[last] >= 0.99 * truth[-1])
        used.append(labels[last] / labels[np.argmax(truth >= 0.995 * truth[-1])])
    assert np.mean(kept) >= 0.9
    assert np.mean(used) <= 1.15


def test_the_forecast_for_twice_the_labels_is_close_and_its_interval_honest():
    error, coverage = forecasts(120)
    assert error <= 1.2
    assert 0.7 <= coverage <= 0.9


@pytest.mark.parametrize("settings", [{"noise": 3}, {"flat": 5}])
def test_hard_curves_get_intervals_that_still_cover(settings):
    assert forecasts(45, **settings)[1] >= 0.7


@pytest.mark.parametrize("settings", [{"noise": 3}, {"flat": 5}])
def test_hard_curves_are_not_called_saturated_early(settings):
    early = []
    for number in range(30):
        labels, truth, scores = simulate(number, **settings)
        # The last round that falls short is the easiest to get wrong, and the fifth ends the flat start.
        ends = (5, np.argmax(truth >= 0.99 * truth[-1]))
        early.append(any(LearningCurve.fit(labels[:end], scores[:end]).saturated(labels[-1]) for end in ends))
    assert np.mean(early) <= 0.1


def test_a_large_pool_is_not_saturated_by_a_twentieth_of_it():
    labels = 100 * np.arange(1, 21)
    for seed in range(20):
        rng = np.random.default_rng(seed)
        scores = 85 - 40 * (labels / 100) ** -rng.uniform(0.3, 0.8) + rng.normal(0, 1, 20)
        assert not LearningCurve.fit(labels, scores).saturated(pool_size=40_000)


@pytest.mark.parametrize("rounds", [4, 10])
def test_the_next_labels_are_seen_to_pay_on_a_noisy_curve_that_gains_five_points_a_doubling(rounds):
    labels = 100 * np.arange(1, rounds + 1)
    for seed in range(20):
        scores = 53 + 5.5 * np.log2(labels / 200) + np.random.default_rng(seed).normal(0, 1.5, rounds)
        curve = LearningCurve.fit(labels, scores)
        assert curve.can_tell
        assert curve.gain(labels[-1], labels[-1] + 100).high > 0.3


def test_the_next_labels_are_seen_not_to_pay_for_a_checkpoint_that_learns_nothing():
    labels = 100 * np.arange(9)
    for seed in range(20):
        curve = LearningCurve.fit(labels, np.random.default_rng(seed).normal(75, 0.5, 9))
        assert curve.can_tell
        assert curve.gain(800, 900).high < 0.3
