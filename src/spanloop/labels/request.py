"""Get a batch its labels, from whichever source the campaign names."""

from spanloop.campaign import OpenCampaign
from spanloop.labels import oracle
from spanloop.ledger import batches


def request_labels(campaign: OpenCampaign, batch_id: int) -> None:
    """Get what labels there are for a batch, and close it if they are enough. It never waits for people."""
    if not campaign.config.labels.asks_people:
        with campaign.ledger.write() as db:
            oracle.answer(db, batch_id)
            batches.close(db, batch_id)
        return
    exchange_labels(campaign)
    if campaign.state().batch_is_done:
        with campaign.ledger.write() as db:
            batches.close(db, batch_id)


def exchange_labels(campaign: OpenCampaign) -> None:
    """Fetch Label Studio's labels and send it the open questions. Other sources write to the ledger."""
    if campaign.config.labels.source == "label-studio":
        from spanloop.labels.label_studio import exchange

        exchange(campaign)
