"""Train a campaign's student at the user's request."""

from prefect import flow

from spanloop.campaign import open_campaign
from spanloop.ledger.lock import campaign_lock
from spanloop.tasks.campaign import distil, publish
from spanloop.tasks.withholding import withheld


@flow(name="spanloop-distil", persist_result=False, retries=0, log_prints=False)
def run_distil(config: str = "spanloop.yaml", student: str | None = None, teacher: str | None = None) -> None:
    """Train the student, and register it in MLflow."""
    # No fault is noted in the ledger, since none of this keeps the campaign from going on.
    with open_campaign(config) as campaign, campaign_lock(campaign.ledger), withheld():
        distil(campaign, student, teacher, by_hand=True)
        publish(campaign)
