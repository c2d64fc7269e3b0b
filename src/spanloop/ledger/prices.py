"""Prices, each with the time from which it holds."""

import time
from dataclasses import dataclass, field

from sqlalchemy import insert, select

from spanloop.config import Labels
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import prices


@dataclass(frozen=True)
class Price:
    since: float = field(compare=False)
    per_label: float | None
    per_hour: float | None
    compute_per_hour: float | None
    seconds_per_label: float


def history(db: Transaction, settings: Labels) -> list[Price]:
    """The oldest first. The last one is the campaign file's, recorded or not."""
    return _recorded(db) + _unrecorded(db, settings)


def record(db: Transaction, settings: Labels) -> None:
    for price in _unrecorded(db, settings):
        db.execute(insert(prices).values(campaign=db.campaign, **vars(price)))


def _recorded(db: Transaction) -> list[Price]:
    rows = db.execute(select(prices).where(prices.c.campaign == db.campaign).order_by(prices.c.id))
    return [Price(r.since, r.per_label, r.per_hour, r.compute_per_hour, r.seconds_per_label) for r in rows]


def _unrecorded(db: Transaction, settings: Labels) -> list[Price]:
    rates = (settings.cost_per_label, settings.cost_per_hour, settings.compute_per_hour)
    now = Price(time.time(), *rates, settings.seconds_per_label)
    return [] if _recorded(db)[-1:] == [now] else [now]
