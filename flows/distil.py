"""Train a campaign's student at the user's request."""

from prefect import flow

from spanloop.flows.runs import sole_run
from spanloop.tasks.campaign import distil, publish


@flow(name="spanloop-distil", persist_result=False, retries=0, log_prints=False)
def run_distil(config: str = "spanloop.yaml", student: str | None = None, teacher: str | None = None) -> None:
    """Train the student, and register it in MLflow."""
    with sole_run(config, advances=False) as campaign:
        distil(campaign, student, teacher, by_hand=True)
        publish(campaign)
