"""The statistics of a study, on invented scores whose truth is known."""

import csv

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from spanloop.study.comparison import Comparison
from spanloop.study.curves import Curve
from spanloop.study.figure import draw
from spanloop.study.record import SimulatedRound
from spanloop.study.tables import markdown, write_curves

LABELS = (100, 200, 300, 400)
CONTEXTS = [number // 2 for number in range(40)]


def run(levels, labels=LABELS, offsets=0.0):
    pairs = zip(labels, levels, strict=True)
    return [
        SimulatedRound(count, [], {"test": (np.full(40, level) + offsets).tolist()}) for count, level in pairs
    ]


def curve(*runs):
    return Curve.of(runs, "test", CONTEXTS)


def outcome(rival, baseline, full=None):
    return Comparison.of("test", 40, {"random": baseline, "rival": rival}, full).results[1]


def test_area_savings_and_saturation_of_known_curves():
    slow, fast = run([40, 50, 60, 70]), run([40, 60, 80, 80])
    one = outcome(curve(fast, fast), curve(slow, slow), full=curve(run([80.3], [1000])))
    assert one.area.value == pytest.approx((50 + 70 + 80) / 3)
    assert one.gain.value == pytest.approx((50 + 70 + 80) / 3 - 55)
    assert one.saved.value == pytest.approx(100 * (1 - 250 / 400))
    assert one.saturation.value == 300
    assert one.verdict == "better"

    other = outcome(curve(slow, slow), curve(fast, fast), full=curve(run([80.3], [1000])))
    assert other.saved.value == pytest.approx(100 * (1 - 400 / 250))
    assert other.saturation.value == np.inf
    assert other.verdict == "worse"


def test_pairing_shows_a_gain_far_smaller_than_the_spread_of_seeds_and_contexts():
    offsets = np.random.default_rng(0).normal(0, 20, 40)
    levels = [np.array([40, 50, 55, 58]) + luck for luck in (-4, 0, 4)]
    baseline = curve(*(run(level, offsets=offsets) for level in levels))
    one = outcome(curve(*(run(level + 0.5, offsets=offsets) for level in levels)), baseline)
    assert one.last.high - one.last.low > 15
    assert (one.gain.low, one.gain.high) == pytest.approx((0.5, 0.5))


def test_equal_arms_are_told_apart_one_time_in_twenty_with_three_seeds():
    rng = np.random.default_rng(0)

    def noisy():
        return curve(*(run(rng.normal(50, 1.5, 1), [100]) for _ in range(3)))

    false_alarms = sum(outcome(noisy(), noisy()).verdict != "no difference shown" for _ in range(200))
    assert 2 <= false_alarms <= 18


def test_one_seed_shows_no_difference():
    assert outcome(curve(run([90] * 4)), curve(run([40] * 4))).verdict == "no difference shown (one seed)"


def test_a_baseline_that_never_improves_gives_no_savings_to_claim():
    labels = (0, 100, 200)
    assert outcome(curve(run([70, 72, 74], labels)), curve(run([70, 69, 69], labels))).saved is None


def test_a_lucky_round_that_falls_back_saves_no_labels():
    assert outcome(curve(run([40, 70, 60, 70])), curve(run([40, 50, 60, 70]))).saved.value == 0


def test_a_dip_on_a_plateau_does_not_undo_a_lead():
    one = outcome(curve(run([40, 50, 67, 67])), curve(run([60, 70, 66.9, 67])))
    assert one.saved.value == pytest.approx(-60, abs=0.5)


def test_a_later_first_round_costs_no_labels():
    assert outcome(curve(run([60] * 3, LABELS[1:])), curve(run([60] * 4))).saved.value == 0


def test_arms_on_one_curve_do_not_differ_wherever_they_stop():
    runs = {"random": run([40, 50, 60, 70]), "short": run([40], (100,)), "late": run([80], (500,))}
    runs["ahead"] = run([40, 60, 70, 70])
    curves = {name: curve(one, one) for name, one in runs.items()}
    _, short, late, ahead = Comparison.of("test", 40, curves, None).results
    assert (short.gain.value, short.verdict) == (0, "no difference shown")
    assert (late.gain, late.verdict) == (None, "no labels in common")
    assert ahead.saved.value == 25


def test_arms_with_other_batches_are_compared_where_both_have_labels():
    one = outcome(curve(run([20, 40, 80], (50, 150, 350))), curve(run([30, 40, 50, 60])))
    assert one.gain.value == pytest.approx(55 - 42.5)


def test_the_table_says_where_areas_are_taken_if_arms_stop_apart():
    curves = {"random": curve(run([40, 50, 60, 70])), "short": curve(run([40, 50], (100, 200)))}
    assert "Areas are from 100 to 200 labels" in markdown([Comparison.of("test", 40, curves, None)], {})


def test_the_figure_has_no_difference_where_the_baseline_has_no_round(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    curves = {"random": curve(run([50, 60], (200, 300))), "long": curve(run([40, 51, 62, 70]))}
    draw([Comparison.of("test", 40, curves, None)], tmp_path / "curves.png")
    assert figures[0].axes[1].lines[-1].get_xydata().tolist() == [[200, 1], [300, 2]]


def test_a_seed_that_ran_out_of_questions_stays_at_its_last_round():
    both = curve(run([40, 50], (100, 200)), run([44], (100,)))
    assert (both.labels.tolist(), both.f1[0].tolist()) == ([100, 150], [42, 47])


def test_table_figure_and_csv(tmp_path):
    same = run([40, 50, 60, 70])
    curves = {"random": curve(same, same), "$_$": curve(same, same)}  # No formula, though it has dollars.
    comparisons = [Comparison.of("test", 40, curves, curve(run([90], [1000])))]
    lines = markdown(comparisons, {"random": "random", "$_$": "margin"}).splitlines()
    assert "The whole pool has one seed" in lines[-2]
    assert lines[-1] == "Strategies: $_$ (margin)."
    assert lines[3:5] == [
        "| test | $_$ | 400 | 70.0 | 55.0 | +0.0 | 0 | not reached | no difference shown |",
        "| test | whole pool | 1,000 | 90.0 |  |  |  |  |  |",
    ]
    draw(comparisons, tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    write_curves(tmp_path / "curves.csv", {"random": {3: same}})
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text().splitlines()))
    assert rows[1] == {"arm": "random", "seed": "3", "labels": "200", "f1/test": "50.00"}


def test_many_test_sets_make_the_figure_taller_and_not_wider(tmp_path):
    curves = {"random": curve(run([40, 50, 60, 70])), "rival": curve(run([40, 60, 80, 80]))}
    comparison = Comparison.of("test", 40, curves, None)
    draw([comparison] * 3, tmp_path / "three.png")
    draw([comparison] * 5, tmp_path / "five.png")
    three, five = imread(tmp_path / "three.png"), imread(tmp_path / "five.png")
    assert five.shape[1] == three.shape[1]
    assert five.shape[0] > 1.5 * three.shape[0]
