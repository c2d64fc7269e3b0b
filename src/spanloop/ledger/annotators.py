"""The names that a campaign knows its people by."""

from sqlalchemy import func, select

from spanloop.core.annotators import Spellings
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import labels, leases, questions, surplus


def spellings(db: Transaction) -> Spellings:
    """Read the names of all who have answered, and of those who so far only hold a question."""
    names: list[str] = []
    for table in (labels, surplus):
        given = select(table.c.annotator).where(table.c.campaign == db.campaign)
        names += db.execute(given.group_by(table.c.annotator).order_by(func.min(table.c.id))).scalars()
    holding = select(leases.c.annotator).join(questions, questions.c.id == leases.c.question_id)
    names += db.execute(holding.where(questions.c.campaign == db.campaign)).scalars()
    return Spellings(names)
