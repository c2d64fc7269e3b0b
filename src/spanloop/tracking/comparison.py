"""A study in MLflow: one run an arm, in an experiment of their own, whose charts overlay the curves."""

import time
from collections.abc import Sequence
from pathlib import Path

from spanloop.config import Config, Tracking
from spanloop.core.reporting import say, warn
from spanloop.core.series import ArmSeries
from spanloop.tracking.links import overlay
from spanloop.tracking.store import Store

ARM_TAG = "spanloop.arm"


def log_comparison(config: Config, arms: Sequence[ArmSeries], files: Sequence[Path]) -> None:
    """Log the arms' curves with the study's files. Those are on disk already, so a failure only warns."""
    if config.tracking is None:
        return
    store = Store.of(config)
    tracking = Tracking(uri=config.tracking.uri, experiment=store.comparisons)
    try:
        experiment_id = _log(config.model_copy(update={"tracking": tracking}), arms, files)
    except Exception as error:
        warn(f"MLflow at {store.place} lacks the curves: {store.cause(error)}. Run this again to add them.")
    else:
        how = "" if store.is_server else ", once `spanloop ui` runs"
        say(f"MLflow overlays the curves{how}: {store.address}/{overlay(experiment_id)}")


def _log(config: Config, arms: Sequence[ArmSeries], files: Sequence[Path]) -> str:
    """Write a run for each arm. Returns the experiment's id."""
    from mlflow.entities import Metric, Param

    from spanloop.tracking.client import connected
    from spanloop.tracking.colours import colour_tags

    now = int(1000 * time.time())
    with connected(config) as (client, experiment):
        for arm in arms:
            earlier_tags = {}
            for earlier in client.search_runs([experiment], f"tags.`{ARM_TAG}` = '{arm.key}'"):
                earlier_tags = earlier.data.tags
                client.delete_run(earlier.info.run_id)  # A step that is logged twice would show twice.
            tags = {ARM_TAG: arm.key} | colour_tags(client, experiment, earlier_tags, arm.colour)
            run = client.create_run(experiment, tags=tags, run_name=arm.name).info.run_id
            metrics = [
                Metric(f"f1/{test}", f1, now, labels)
                for test, curve in arm.f1.items()
                for labels, f1 in curve
            ]
            params = [Param(name, value) for name, value in arm.settings.items()]
            client.log_batch(run, metrics, params, synchronous=True)
            for file in files:
                client.log_artifact(run, str(file))
            client.set_terminated(run)
    return experiment
