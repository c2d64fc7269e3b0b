"""A study in MLflow: one run an arm, in an experiment of their own, whose charts overlay the curves."""

import time
from collections.abc import Sequence

from spanloop.config import Tracking
from spanloop.console import say, warn
from spanloop.example import digest
from spanloop.study.comparison import Comparison
from spanloop.study.figure import colour
from spanloop.study.plan import Study
from spanloop.tracking.store import Store

ARM_TAG = "spanloop.arm"


def log_comparison(study: Study, comparisons: Sequence[Comparison]) -> None:
    """The results are on disk already, so an MLflow that is down gets a warning and no more."""
    if study.config.tracking is None:
        return
    store = Store.of(study.config)
    tracking = Tracking(uri=study.config.tracking.uri, experiment=f"{store.experiment}-compare")
    try:
        _log(study, comparisons, tracking)
    except Exception as error:
        warn(f"MLflow at {store.place} lacks the curves: {store.cause(error)}. Run this again to add them.")
    else:
        say(f"MLflow has the curves in the experiment {tracking.experiment}.")


def _log(study: Study, comparisons: Sequence[Comparison], tracking: Tracking) -> None:
    from mlflow.entities import Metric, Param

    from spanloop.tracking.client import connect

    client, experiment = connect(study.config.model_copy(update={"tracking": tracking}))
    now = int(1000 * time.time())
    for place, outcomes in enumerate(zip(*(one.outcomes for one in comparisons), strict=True)):
        name = outcomes[0].arm
        arm, key = study.arms[name], digest(name, study.keys[name])
        for earlier in client.search_runs([experiment], f"tags.`{ARM_TAG}` = '{key}'"):
            client.delete_run(earlier.info.run_id)  # A step that is logged twice would show twice.
        tags = {ARM_TAG: key, "mlflow.runColor": colour(place)}
        run = client.create_run(experiment, tags=tags, run_name=name).info.run_id
        metrics = [
            Metric(f"f1/{comparison.test}", float(f1), now, round(labels))
            for comparison, outcome in zip(comparisons, outcomes, strict=True)
            for labels, f1 in zip(outcome.curve.labels, outcome.curve.f1[0], strict=True)
        ]
        settings = {"model": arm.model, "strategy": arm.strategy, "seeds": len(study.seeds[name])}
        params = [Param(setting, str(value)) for setting, value in settings.items()]
        client.log_batch(run, metrics, params, synchronous=True)
        for file in ("table.md", "curves.png", "curves.csv"):
            client.log_artifact(run, str(study.folder / file))
        client.set_terminated(run)
