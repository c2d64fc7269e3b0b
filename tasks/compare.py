from pathlib import Path
from statistics import fmean
from typing import Any

from spanloop.config import TEST
from spanloop.config_file import load_config
from spanloop.console import progress_bar, say
from spanloop.errors import SpanloopError
from spanloop.phrases import counted
from spanloop.study.figure import draw
from spanloop.study.plan import Overrides, Study, arm_configs
from spanloop.study.simulation import simulate
from spanloop.study.tables import markdown, write_curves
from spanloop.tasks.step import step
from spanloop.tracking.comparison import log_comparison


def open_study(
    config: str, strategies: list[str], arms: Overrides, seeds: int, labels: list[int], reference: bool
) -> Study:
    settings = load_config(config)
    return Study(settings, arm_configs(settings, strategies, arms), seeds, labels, reference)


@step
def simulate_arm(study: Study, name: str, seed: int) -> None:
    title, arm, record = f"{name}, seed {seed}", study.arms[name], study.record(name, seed)
    rounds = simulate(
        arm, study.data, seed, record, lambda doing: progress_bar(f"{title}: {doing}"), study.first_round
    )
    for finished in rounds:
        say(f"{title}: F1 {fmean(finished.f1[TEST]):.1f} with {counted(finished.labels, 'label')}.")


@step
def simulate_planned_arm(plan: tuple[Any, ...], name: str, seed: int, record: Path) -> None:
    """For another machine, which reads the data itself. `plan` is what `open_study` takes."""
    study = open_study(*plan)
    if study.record(name, seed) != record:
        raise SpanloopError(f"A Ray worker sees other data, settings or versions for the arm {name}.")
    simulate_arm.fn(study, name, seed)


@step
def write_results(study: Study) -> Path:
    """Returns the folder of the table, the figure and the curves."""
    comparisons = study.comparisons()
    strategies = {one.arm: study.arms[one.arm].strategy for one in comparisons[0].outcomes}
    (study.folder / "table.md").write_text(markdown(comparisons, strategies), encoding="utf-8")
    write_curves(study.folder / "curves.csv", study.runs())
    draw(comparisons, study.folder / "curves.png")
    log_comparison(study, comparisons)
    return study.folder
