"""The tasks of the comparison flow."""

from pathlib import Path
from typing import Any

from spanloop.core.errors import SpanloopError
from spanloop.study import running
from spanloop.study.plan import Study, open_study
from spanloop.tasks.step import step
from spanloop.tracking.comparison import log_comparison

run_arm = step(running.run_arm)


@step
def run_planned_arm(plan: tuple[Any, ...], name: str, seed: int, record: Path) -> None:
    """Run an arm on another machine, which reads the data itself. `plan` is what `open_study` takes."""
    study = open_study(*plan)
    if study.record(name, seed) != record:
        raise SpanloopError(f"A Ray worker sees other data, settings or versions for the arm {name}.")
    running.run_arm(study, name, seed)


@step
def write_results(study: Study) -> None:
    """Write the table, the figure and the curves, and copy them to MLflow."""
    log_comparison(study.config, *running.write_results(study))
