"""Prices, each with the time from which it holds."""

from sqlalchemy import insert, select

from spanloop.core.price import Price
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import prices


def history(db: Transaction, current: Price) -> list[Price]:
    """Read all prices, the oldest first. The last one is `current`, whether it is recorded yet or not."""
    recorded = _recorded(db)
    return recorded if recorded[-1:] == [current] else [*recorded, current]


def record(db: Transaction, current: Price) -> None:
    """Note the price if it has changed."""
    if _recorded(db)[-1:] != [current]:
        db.execute(insert(prices).values(campaign=db.campaign, **vars(current)))


def _recorded(db: Transaction) -> list[Price]:
    rows = db.execute(select(prices).where(prices.c.campaign == db.campaign).order_by(prices.c.id))
    return [Price(r.since, r.per_label, r.per_hour, r.compute_per_hour, r.seconds_per_label) for r in rows]
