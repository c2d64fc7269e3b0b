"""A campaign's single values, by name."""

from typing import Any

from sqlalchemy import delete, insert, select

from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import facts


def everything(db: Transaction) -> dict[str, Any]:
    rows = db.execute(select(facts.c.name, facts.c.value).where(facts.c.campaign == db.campaign))
    return {row.name: row.value for row in rows}


def get(db: Transaction, name: str) -> Any:
    return db.scalar(select(facts.c.value).where(facts.c.campaign == db.campaign, facts.c.name == name))


def put(db: Transaction, name: str, value: Any) -> None:
    """None removes the fact."""
    db.execute(delete(facts).where(facts.c.campaign == db.campaign, facts.c.name == name))
    if value is not None:
        db.execute(insert(facts).values(campaign=db.campaign, name=name, value=value))


def campaigns(db: Transaction) -> list[str]:
    """The names of all campaigns in this ledger."""
    return list(db.execute(select(facts.c.campaign).distinct().order_by(facts.c.campaign)).scalars())
