"""Simulate arms x seeds on gold labels, and compare their curves."""

from typing import Any

from prefect import flow

from spanloop.config_file import load_config
from spanloop.study.plan import Study, arm_configs
from spanloop.tasks.compare import simulate_arm, write_results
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
    """`arms` maps a name to settings that override the campaign file's. Returns the folder of the results."""
    with withheld():
        settings = load_config(config)
        configs = arm_configs(settings, strategies or [], arms or {})
        study = Study(settings, configs, seeds, labels or [], reference)
        with study.lock():
            for name, seed in study.jobs():
                simulate_arm(study, name, seed)
            return str(write_results(study))
