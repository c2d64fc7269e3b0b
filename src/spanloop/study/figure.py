"""The arms' curves overlaid, a panel a test set, above their paired differences from the baseline."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spanloop.core.colours import COLOURS
from spanloop.study.comparison import Comparison
from spanloop.study.curves import Interval

BASELINE_COLOUR = "#555555"
MOST_COLUMNS = 3  # With more, the text is too small to read at the width of a page.


def colour(place: int) -> str:
    return COLOURS[(place - 1) % len(COLOURS)] if place else BASELINE_COLOUR


@rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False})
def draw(comparisons: Sequence[Comparison], path: Path) -> None:
    arms = comparisons[0].results
    rows = 2 if len(arms) > 1 else 1
    columns, bands = min(len(comparisons), MOST_COLUMNS), math.ceil(len(comparisons) / MOST_COLUMNS)
    figure = Figure(figsize=(max(6.5, 3.2 * columns), 0.9 + 2.5 * rows * bands), layout="constrained")
    cells = figure.add_gridspec(bands, columns)
    for place, comparison in enumerate(comparisons):
        panels = cells[place].subgridspec(rows, 1).subplots(sharex=True, squeeze=False)[:, 0]
        _curves(panels[0], comparison)
        if rows == 2:
            _differences(panels[1], comparison)
        panels[-1].set_xlabel("labels")
        if place % columns == 0:
            for panel, name in zip(panels, ("F1", f"F1 over {arms[0].arm}"), strict=False):
                panel.set_ylabel(name)
    names = [result.arm for result in arms] + ["whole pool"]
    lines = figure.axes[0].lines
    abreast = max(4, 2 * columns)
    figure.legend(lines, names[: len(lines)], loc="outside upper center", ncols=abreast, frameon=False)
    figure.savefig(path, dpi=110)


def _curves(panel: Axes, comparison: Comparison) -> None:
    for place, result in enumerate(comparison.results):
        panel.plot(result.curve.labels, result.curve.f1[0], "o-", color=colour(place), markersize=3.5)
    if comparison.full:
        panel.axhline(comparison.full.f1[0, -1], color="black", linestyle=":", linewidth=1)
    panel.set_title(f"{comparison.test} ({comparison.questions:,} questions)", fontsize=10)
    panel.grid(alpha=0.25)


def _differences(panel: Axes, comparison: Comparison) -> None:
    """Bars are 95% intervals, set a little apart so that they do not hide each other."""
    baseline, *rivals = (result.curve for result in comparison.results)
    panel.axhline(0, color=colour(0), linewidth=1)
    for place, curve in enumerate(rivals, 1):
        covered = (baseline.labels[0] <= curve.labels) & (curve.labels <= baseline.labels[-1])
        theirs = np.array([np.interp(curve.labels, baseline.labels, row) for row in baseline.f1])
        points = [Interval.of(column) for column in (curve.f1 - theirs).T[covered]]
        labels = curve.labels[covered] + (place - (len(rivals) + 1) / 2) * 0.012 * np.ptp(baseline.labels)
        panel.plot(labels, [point.value for point in points], "o-", color=colour(place), markersize=3.5)
        lows, highs = [point.low for point in points], [point.high for point in points]
        panel.vlines(labels, lows, highs, color=colour(place), alpha=0.45)
    panel.grid(alpha=0.25)
