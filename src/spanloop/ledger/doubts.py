"""What the last audit made of each training label."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select

from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import doubts, questions

DOUBTFUL_SHARE = 0.2  # Of the list, from its top.
DOUBTFUL_FROM = 0.5  # A label that the model finds likelier than not is never called doubtful.


class Doubt(NamedTuple):
    question_id: int
    basis: str  # A digest of the labels that it is about.
    doubt: float  # From 0 to 1.
    answer_start: int  # Of the model's answer. For "no answer" the two are the same.
    answer_end: int


def replace_all(db: Transaction, found: Sequence[Doubt]) -> None:
    db.execute(delete(doubts).where(doubts.c.question_id.in_(select(questions.c.id).where(_ours(db)))))
    if found:
        db.execute(insert(doubts), [one._asdict() for one in found])


def ranked(db: Transaction) -> list[Doubt]:
    """Read them, the most doubtful first."""
    query = select(doubts).join(questions).where(_ours(db)).order_by(doubts.c.doubt.desc(), questions.c.id)
    return [Doubt(*row) for row in db.execute(query)]


def doubtful(found: Sequence[Doubt]) -> list[Doubt]:
    """Pick the top of a ranked list, which is worth a person's time."""
    return [one for one in found[: math.ceil(DOUBTFUL_SHARE * len(found))] if one.doubt > DOUBTFUL_FROM]


def _ours(db: Transaction) -> ColumnElement[bool]:
    return questions.c.campaign == db.campaign
