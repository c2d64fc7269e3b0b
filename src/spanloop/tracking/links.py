"""The pages of MLflow's UI that spanloop links to, as paths from the server's address."""

# Without it, a new browser lands on an empty page for generative models.
VIEW = "workflowType=machine_learning"


def artifact(experiment_id: str, run_id: str, name: str) -> str:
    return f"#/experiments/{experiment_id}/runs/{run_id}/artifacts/{name}?{VIEW}"


def charts(experiment_id: str, run_id: str) -> str:
    return f"#/experiments/{experiment_id}/runs/{run_id}/model-metrics?{VIEW}"


def overlay(experiment_id: str) -> str:
    """All runs of an experiment, in one chart for each metric."""
    return f"#/experiments/{experiment_id}/runs?{VIEW}&compareRunsMode=CHART"
