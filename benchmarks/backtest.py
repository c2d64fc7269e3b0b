"""Tests the forecast on measured learning curves: fits the first rounds, and forecasts each later one.

    python benchmarks/backtest.py [CURVES.csv ...]

The files are those that `spanloop compare` writes; by default, all in benchmarks/curves.
"""

import argparse
import csv
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist, fmean

import numpy as np

from spanloop import LearningCurve

FEWEST_ROUNDS = 3  # One fewer than a campaign waits for, so that studies of four rounds count too.
EIGHTY_PERCENT = NormalDist().inv_cdf(0.9)  # Standard deviations to either side.

Points = list[tuple[int, float]]  # Labels and F1.


@dataclass(frozen=True)
class Trial:
    """Errors are a forecast less the F1 that was measured."""

    curve: tuple[str, ...]
    can_tell: bool
    error: float
    covered: bool
    level_error: float  # Of "it stays as it is".
    line_error: float  # Of a straight line in log labels.


def read_curves(path: Path) -> dict[tuple[str, ...], Points]:
    curves = defaultdict(list)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            for column, f1 in row.items():
                if column.startswith("f1/") and int(row["labels"]):
                    curves[row["arm"], row["seed"], column].append((int(row["labels"]), float(f1)))
    return curves


def trials(name: tuple[str, ...], points: Points) -> Iterator[Trial]:
    for seen in range(FEWEST_ROUNDS, len(points)):
        labels, scores = zip(*points[:seen], strict=True)
        curve, line = LearningCurve.fit(labels, scores), np.polyfit(np.log(labels), scores, 1)
        for later, measured in points[seen:]:
            forecast = curve.forecast(later)
            error = forecast.value - measured
            # The interval is the expected score's. A measured round scatters about that.
            side = (forecast.low if error > 0 else forecast.high) - forecast.value
            covered = abs(error) <= math.hypot(side, EIGHTY_PERCENT * curve.noise)
            straight = float(np.polyval(line, np.log(later)))
            yield Trial(name, curve.can_tell, error, covered, scores[-1] - measured, straight - measured)


def summary(own: list[Trial]) -> list[str]:
    return [
        str(len({trial.curve for trial in own})),
        str(len(own)),
        f"{fmean(abs(trial.error) for trial in own):.1f}",
        f"{fmean(trial.error for trial in own):+z.1f}",
        f"{fmean(trial.covered for trial in own):.0%}",
        f"{fmean(abs(trial.level_error) for trial in own):.1f}",
        f"{fmean(abs(trial.line_error) for trial in own):.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="*")
    files = parser.parse_args().files or sorted(Path(__file__).with_name("curves").glob("*.csv"))
    header = ["study", "`can_tell`", "curves", "forecasts", "mean error", "bias", "in the 80% interval"]
    rows = [[*header, "error of no change", "error of a line"]]
    rows.append(["---"] * len(rows[0]))
    for path in files:
        found = [trial for name, points in read_curves(path).items() for trial in trials(name, points)]
        for can_tell, word in ((True, "yes"), (False, "not yet")):
            if own := [trial for trial in found if trial.can_tell == can_tell]:
                rows.append([path.stem, word, *summary(own)])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
