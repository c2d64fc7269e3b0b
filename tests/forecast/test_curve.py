import math
import subprocess
import sys

import numpy as np
import pytest

from spanloop import InputError, LearningCurve
from spanloop.forecast.curve import CONFIDENCE

LABELS = [100, 200, 300, 400, 500]
SCORES = [41.0, 52.3, 57.9, 60.2, 63.0]


def fit(scores, batch=100):
    return LearningCurve.fit(batch * np.arange(1, len(scores) + 1), scores)


@pytest.fixture(scope="module")
def curve():
    return LearningCurve.fit(LABELS, SCORES)


def test_a_rising_curve_is_forecast_to_rise_with_growing_doubt(curve):
    near, far = curve.forecast(1000), curve.forecast(4000)
    assert 63 < near.low < near.value < near.high < 75
    assert far.value > near.value
    assert far.high - far.low > near.high - near.low
    assert curve.can_tell
    assert not curve.saturated(pool_size=4000)


def test_the_gain_is_the_difference_of_the_forecasts(curve):
    difference = curve.forecast(1000).value - curve.forecast(500).value
    assert curve.gain(500, 1000).value == pytest.approx(difference, abs=0.3)
    assert curve.gain(500, 500).high == 0


def test_labels_for_inverts_the_forecast(curve):
    needed = curve.labels_for(curve.forecast(900).value, pool_size=4000)
    assert needed.low < needed.value < needed.high
    assert needed.value == pytest.approx(900, rel=0.03)


def test_a_target_beyond_the_pool_takes_infinitely_many_labels(curve):
    assert curve.labels_for(95, pool_size=1000).low == math.inf


def test_the_whole_pool_is_saturated(curve):
    assert curve.saturated(pool_size=500)


def test_four_level_rounds_say_too_little_of_a_pool_a_hundred_times_as_large():
    curve = fit([58, 58, 56, 56])
    assert curve.saturated(pool_size=1000)
    assert not curve.saturated(pool_size=40_000)


def test_a_lower_threshold_saturates_sooner(curve):
    assert curve.saturation_probability(4000) < CONFIDENCE < curve.saturation_probability(4000, threshold=0.7)


def test_the_same_rounds_in_any_order_give_the_same_answer(curve):
    assert LearningCurve.fit(LABELS[::-1], SCORES[::-1]).forecast(1000) == curve.forecast(1000)


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        ([0], [75]),
        ([100], [41]),
        ([0, 100, 200, 300], [75, 75, 75, 75]),
        ([100] * 6, [50, 51, 52, 50, 51, 50]),
        (range(100, 900, 100), [0] * 8),
        (range(100, 900, 100), [9, 8, 17, 9, 10, 8, 9, 9]),
        (range(100, 900, 100), [9, 8, 9, 9, 10, 8, 40, 41]),
    ],
)
def test_it_cannot_tell_before_four_rounds_of_learning(labels, scores):
    curve = LearningCurve.fit(labels, scores)
    forecast = curve.forecast(2000)
    assert not curve.can_tell
    assert not curve.saturated(pool_size=2000)
    assert 0 <= forecast.low <= forecast.value <= forecast.high <= 100


def test_forecasts_stay_under_100():
    assert 98 < fit([30, 60, 85, 95, 99, 100]).forecast(100_000).high <= 100


def test_the_untrained_models_score_does_not_bend_the_curve(curve):
    with_zero = LearningCurve.fit([0, *LABELS], [3.0, *SCORES])
    assert with_zero.forecast(1000) == curve.forecast(1000)
    assert with_zero.forecast(0).value == pytest.approx(3, abs=0.2)


def test_a_diverged_round_is_left_out_once_the_next_recovers():
    scores = [48, 53, 57, 58, 61, 62, 63, 64.5, 65, 66, 66.2, 67.5]
    diverged = [*scores[:10], 8, scores[11]]
    assert fit(diverged).forecast(2400).value == pytest.approx(fit(scores).forecast(2400).value, abs=0.5)
    assert not fit(diverged[:11]).saturated(pool_size=10_000)
    assert fit(diverged[:11]).gain(1100, 1200).high > 0.5


@pytest.mark.parametrize("noise", [0.3, 2.0])
def test_the_noise_is_learnt_from_the_curve(noise):
    rounds = np.arange(1, 61)
    scores = 85 - 30 * rounds**-0.5 + np.random.default_rng(0).normal(0, noise * (rounds / 60) ** -0.3)
    assert fit(scores).noise == pytest.approx(noise, rel=0.25)


def test_a_shift_shared_by_all_rounds_widens_the_score_but_not_the_gain(curve):
    resamples = SCORES + np.random.default_rng(0).normal(0, 3, (500, 1))
    shifted = LearningCurve.fit(LABELS, SCORES, resamples)
    forecast = shifted.forecast(500)
    assert forecast.high - forecast.low == pytest.approx(2 * 1.28 * 3, rel=0.15)
    assert shifted.gain(500, 600).high == pytest.approx(curve.gain(500, 600).high)


def test_a_test_set_that_cannot_fix_the_slope_delays_saturation():
    labels = 100 * np.arange(1, 21)
    scores = 80 - 30 * np.exp(-labels / 250)
    resamples = scores + np.random.default_rng(0).normal(0, 2, (500, 1)) * np.log(labels / 1000)
    assert LearningCurve.fit(labels, scores).saturated(pool_size=8000)
    assert not LearningCurve.fit(labels, scores, resamples).saturated(pool_size=8000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "at least one round"),
        (([100, 200], [50]), "2 counts and 1 scores"),
        (([100], [math.nan]), "scores must be from 0 to 100, not nan"),
        (([100], [101]), "scores must be from 0 to 100, not 101"),
        (([-1], [50]), "labels must be finite and not negative"),
        ((["many"], [50]), "labels must be a list of numbers"),
        (([100, 200], [50, 60], [[50], [51]]), "draws of 2 rounds"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        LearningCurve.fit(*arguments)


def test_it_needs_numpy_alone():
    code = """
import sys, numpy.random, numpy.typing
before = set(sys.modules)
from spanloop.forecast.curve import LearningCurve
LearningCurve.fit([100, 200], [40, 50]).forecast(400)
added = {name.split(".")[0] for name in set(sys.modules) - before}
print(sorted(added - sys.stdlib_module_names - {"numpy"}))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "['spanloop']"
