"""A study's results as a Markdown table, and its curves as CSV."""

import csv
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from spanloop.study.comparison import Comparison
from spanloop.study.curves import Interval, shared_labels
from spanloop.study.record import SimulatedRound

HEADER = (
    "set",
    "arm",
    "labels",
    "last F1",
    "area",
    "gain in area",
    "labels saved, %",
    "saturated at",
    "verdict",
)


def table(comparisons: Sequence[Comparison]) -> list[list[str]]:
    """The header and the rows, without columns that no row fills."""
    rows = []
    for comparison in comparisons:
        for one in comparison.results:
            area = f"{one.area.value:.1f}" if one.area else ""
            figures = [_cell(one.last, ".1f"), area, _cell(one.gain, "+z.1f")]
            figures += [_cell(one.saved, "z.0f"), _cell(one.saturation, ",.0f")]
            rows.append([comparison.test, one.arm, f"{one.curve.labels[-1]:,.0f}", *figures, one.verdict])
        if full := comparison.full:
            figures = [f"{full.labels[-1]:,.0f}", _cell(Interval.of(full.f1[:, -1]), ".1f")]
            rows.append([comparison.test, "whole pool", *figures, *[""] * 5])
    filled = [column for column in zip(HEADER, *rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*filled, strict=True)]


def markdown(comparisons: Sequence[Comparison], strategies: Mapping[str, str]) -> str:
    """`strategies` says how each arm chose, which its name need not."""
    header, *rows = table(comparisons)
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    curves = [result.curve for result in comparisons[0].results]
    seeds = curves[0].seeds
    note = (
        f"Means of {seeds} seeds; 95% intervals over seeds and test contexts, paired for gains and savings."
    )
    if seeds == 1:
        note = "One seed: the 95% intervals cover the test contexts only. Seeds can differ by several points."
    elif (full := comparisons[0].full) and full.seeds == 1:
        note += " The whole pool has one seed, so its interval and those of saturation are too narrow."
    if len({(one.labels[0], one.labels[-1]) for one in curves}) > 1 and (shared := shared_labels(curves)):
        note += f" Areas are from {shared[0]:,.0f} to {shared[1]:,.0f} labels;"
        note += " a gain is over all that its arm shares with the baseline."
    unnamed = [f"{arm} ({strategy})" for arm, strategy in strategies.items() if arm != strategy]
    chosen = [f"Strategies: {', '.join(unnamed)}."] if unnamed else []
    return "\n".join([*lines, "", note, *chosen, ""])


def write_curves(path: Path, runs: Mapping[str, Mapping[int, Sequence[SimulatedRound]]]) -> None:
    """`runs` is arm -> seed -> rounds. One row a round, with a column of F1 for each test set."""
    rows = [
        {"arm": arm, "seed": seed, "labels": one.labels}
        | {f"f1/{test}": f"{fmean(scores):.2f}" for test, scores in one.f1.items()}
        for arm, seeds in runs.items()
        for seed, rounds in seeds.items()
        for one in rounds
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def _cell(estimate: Interval | None, style: str) -> str:
    if estimate is None:
        return ""
    value, low, high = (
        "not reached" if math.isinf(number) else format(number, style)
        for number in (estimate.value, estimate.low, estimate.high)
    )
    return value if low == value == high else f"{value} ({low} to {high})"
