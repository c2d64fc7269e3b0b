"""Bring the ledger up to date with all that happens between runs. It needs neither Prefect nor a model."""

from spanloop.campaign import Campaign
from spanloop.ledger import facts, prices


def refresh(campaign: Campaign) -> None:
    """Hold the campaign's lock."""
    if campaign.has_new_data():
        from spanloop.intake import take_in

        take_in(campaign)
    with campaign.ledger.write() as db:
        prices.record(db, campaign.config.labels)
        facts.put(db, "fault", None)  # Of the last scheduled run.
    exchange_labels(campaign)


def exchange_labels(campaign: Campaign) -> None:
    """Label Studio must be asked; the page and `import` write to the ledger themselves."""
    if campaign.config.labels.source == "label-studio":
        from spanloop.labels.label_studio import exchange

        exchange(campaign)
