"""Get a batch its labels, from whichever source the campaign names."""

from spanloop.campaign import OpenCampaign
from spanloop.core.label import current_labels, settle
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.labels import oracle
from spanloop.labels.gate import Gate
from spanloop.ledger import batches, labels, surplus


def request_labels(campaign: OpenCampaign, batch_id: int) -> None:
    """Get what labels there are for a batch, and close it if they are enough. It never waits for people."""
    if not campaign.config.labels.asks_people:
        with campaign.ledger.write() as db:
            oracle.answer(db, campaign.config)
            batches.close(db, batch_id)
        return
    exchange_labels(campaign)
    if campaign.state().batch_is_done:
        with campaign.ledger.write() as db:
            batches.close(db, batch_id)


def exchange_labels(campaign: OpenCampaign) -> None:
    """Take in the labels that wait outside the ledger's own, and send Label Studio the open questions."""
    _admit_surplus(campaign)
    if campaign.config.labels.source == "label-studio":
        from spanloop.labels.label_studio import exchange

        exchange(campaign)


def _admit_surplus(campaign: OpenCampaign) -> None:
    """Buy the answers that were kept apart, where the budget now has room and their questions lack one."""
    with campaign.ledger.write() as db:
        gate, entries = Gate(campaign.config), surplus.entries(db)
        wanted = {ask.question_id: ask.wanted for ask in batches.all_asks(db)} if entries else {}
        bought = 0
        for entry in entries:
            if gate.budget(db).is_spent:
                break
            current = current_labels(labels.history(db, entry.question_id))
            only_skipped = {label.kind for label in current} == {"skip"}
            if only_skipped or settle(current, wanted[entry.question_id]).needs:
                bought += gate.admit(db, entry) == "bought"
    if bought:
        say(f"The budget now pays for {counted(bought, 'answer')} that had been kept apart.")
