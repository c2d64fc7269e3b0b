"""Run a study's arms, and write its results."""

from pathlib import Path
from statistics import fmean

from spanloop.core.example import TEST, digest
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.core.series import ArmSeries
from spanloop.study.comparison import Comparison
from spanloop.study.figure import colour, draw
from spanloop.study.plan import Study
from spanloop.study.simulation import simulate
from spanloop.study.tables import markdown, write_curves


def run_arm(study: Study, name: str, seed: int) -> None:
    """Simulate the rounds that one arm and seed still lacks."""
    title = f"{name}, seed {seed}"
    for finished in simulate(
        study.arms[name], study.data, seed, study.record(name, seed), title, study.shared
    ):
        say(f"{title}: F1 {fmean(finished.f1[TEST]):.1f} with {counted(finished.labels, 'label')}.")


def write_results(study: Study) -> tuple[list[ArmSeries], list[Path]]:
    """Write the table, the figure and the curves. Returns the arms' mean curves, and those files."""
    comparisons = study.comparisons()
    names = [result.arm for result in comparisons[0].results]
    table, figure, curves = (study.folder / name for name in ("table.md", "curves.png", "curves.csv"))
    table.write_text(markdown(comparisons, {name: study.arms[name].strategy for name in names}), "utf-8")
    draw(comparisons, figure)
    write_curves(curves, study.runs())
    return [_series(study, comparisons, place) for place in range(len(names))], [table, figure, curves]


def _series(study: Study, comparisons: list[Comparison], place: int) -> ArmSeries:
    name = comparisons[0].results[place].arm
    arm, f1 = study.arms[name], {}
    for comparison in comparisons:
        curve = comparison.results[place].curve
        f1[comparison.test] = [
            (round(n), float(mean)) for n, mean in zip(curve.labels, curve.f1[0], strict=True)
        ]
    settings = {
        "model": arm.training.checkpoint,
        "strategy": arm.strategy,
        "seeds": str(len(study.seeds[name])),
    }
    return ArmSeries(name, digest(name, study.keys[name]), colour(place), settings, f1)
