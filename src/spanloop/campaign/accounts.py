"""What a campaign has spent, read without its curve.

Reading the whole state scores every round anew once a test label has changed. That takes seconds, which a
transaction that holds up other writers does not have.
"""

from spanloop.campaign.labels import LabelState
from spanloop.campaign.spending import Spending
from spanloop.campaign.state import spending_of
from spanloop.config import Config
from spanloop.ledger import Transaction, prices, rounds


def read_spending(db: Transaction, config: Config, labelled: LabelState) -> Spending:
    """Price what counts against the budget. An assistant has a limit of its own, and is left out."""
    return spending_of(labelled, rounds.all_rounds(db), prices.history(db, config.labels.price), [])
