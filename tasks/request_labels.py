from spanloop.campaign import Campaign, is_done
from spanloop.labels import oracle
from spanloop.ledger import batches
from spanloop.refresh import exchange_labels
from spanloop.tasks.step import step


@step
def request_labels(campaign: Campaign, batch_id: int) -> bool:
    """Get what labels there are for a batch, and close it if they are enough. It never waits for people."""
    if not campaign.config.labels.asks_people:
        with campaign.ledger.write() as db:
            oracle.answer(db, batch_id)
            batches.close(db, batch_id)
        return True
    exchange_labels(campaign)
    state = campaign.state()
    if state.open_batch and not is_done(state, state.open_batch):
        return False
    with campaign.ledger.write() as db:
        batches.close(db, batch_id)
    return True
