"""Asked questions with their texts, for those who label and review them."""

from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from spanloop.core.prediction import Span
from spanloop.ledger.batches import Details, read_details
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import asks, batches, contexts, questions


class Heading(NamedTuple):
    question_id: int
    needs: int
    name: str
    question: str


class AskedQuestion(NamedTuple):
    key: int
    name: str
    question: str
    context: str
    held: bool
    batch_id: int
    batch_size: int
    details: Details  # Of its batch.
    rank: int | None  # By the strategy's score; equal scores share it. None: nothing scored it.
    suggestions: list[Span]
    document: str | None


_HEADINGS = (
    select(asks.c.question_id, asks.c.needs, questions.c.name, questions.c.text)
    .join(questions)
    .where(questions.c.campaign == bindparam("campaign"))
)
_peer = asks.alias()
_size = select(func.count()).where(_peer.c.batch_id == asks.c.batch_id)
_QUESTION = (
    select(
        *(questions.c.key, questions.c.name, questions.c.text, questions.c.held, questions.c.document),
        *(asks.c.batch_id, asks.c.score, asks.c.suggestions, batches.c.role, batches.c.details),
        contexts.c.text.label("context"),
        _size.scalar_subquery().label("size"),
        _size.where(_peer.c.score > asks.c.score).scalar_subquery().label("better"),
    )
    .select_from(asks.join(batches).join(questions).join(contexts))
    .where(asks.c.question_id == bindparam("id"), batches.c.campaign == bindparam("campaign"))
)


def headings(db: Transaction, question_id: int | None = None) -> dict[int, Heading]:
    """Read every asked question, or this one, without its passage."""
    query = _HEADINGS if question_id is None else _HEADINGS.where(questions.c.id == question_id)
    return {row.question_id: Heading(*row) for row in db.execute(query, {"campaign": db.campaign})}


def question(db: Transaction, question_id: int) -> AskedQuestion | None:
    row = db.execute(_QUESTION, {"id": question_id, "campaign": db.campaign}).first()
    if row is None:
        return None
    return AskedQuestion(
        row.key,
        row.name,
        row.text,
        row.context,
        row.held,
        row.batch_id,
        row.size,
        read_details(row.role, row.details),
        None if row.score is None else row.better + 1,
        [Span(*span) for span in row.suggestions],
        row.document,
    )
