from spanloop.campaign import Campaign
from spanloop.tasks.step import step
from spanloop.tracking import catch_up


@step
def track(campaign: Campaign) -> None:
    """Copy to MLflow what it lacks. If MLflow is down, a later round or run fills it in."""
    catch_up(campaign)
