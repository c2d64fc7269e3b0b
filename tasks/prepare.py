from spanloop.campaign import Campaign
from spanloop.console import say
from spanloop.refresh import refresh
from spanloop.tasks.step import step


@step
def take_in(campaign: Campaign) -> None:
    """New and changed files, prices, and labels from Label Studio."""
    refresh(campaign)


@step
def check_setup(campaign: Campaign) -> None:
    """Before any label is bought: the model loads, the device is there, and so is all else a round needs."""
    from spanloop import models

    say(f"Model: {campaign.config.model.name} on {models.check_setup(campaign)}.")
