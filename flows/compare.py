"""Simulate arms x seeds on gold labels, and compare their curves."""

from pathlib import Path
from typing import Any

from prefect import flow

from spanloop.core.reporting import say
from spanloop.study.plan import Study, open_study
from spanloop.tasks.cluster import ray_cluster
from spanloop.tasks.compare import run_arm, run_planned_arm, write_results
from spanloop.tasks.withholding import withheld


@flow(name="spanloop-compare", persist_result=False, retries=0, log_prints=False)
def compare(
    config: str = "spanloop.yaml",
    strategies: list[str] | None = None,
    seeds: int = 3,
    arms: dict[str, dict[str, Any]] | None = None,
    labels: list[int] | None = None,
    reference: bool = True,
) -> str:
    """Run a comparison, and return the folder of its results. `arms` holds each arm's own settings."""
    with withheld():
        plan = (str(Path(config).absolute()), strategies or [], arms or {}, seeds, labels or [], reference)
        study = open_study(*plan)
        with study.lock():
            if study.config.ray:
                _simulate_on_ray(study, plan)
            else:
                for name, seed in study.jobs():
                    run_arm(study, name, seed)
            write_results(study)
        return str(study.folder)


def _simulate_on_ray(study: Study, plan: tuple[Any, ...]) -> None:
    assert study.config.ray
    with ray_cluster(study.config.ray) as runner:
        futures = {
            (name, seed): runner.submit(
                run_planned_arm,
                {"plan": plan, "name": name, "seed": seed, "record": study.record(name, seed)},
            )
            for name, seed in study.jobs()
        }
        for (name, seed), future in futures.items():
            future.result()
            say(f"{name}, seed {seed}: done.")
