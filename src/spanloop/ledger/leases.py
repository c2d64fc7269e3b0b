"""Who is working on which question, and which question a person may take next."""

import time
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, or_, select, true

from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import asks, batches, labels, leases, questions

LEASE_SECONDS = 300


class Lease(NamedTuple):
    question_id: int
    annotator: str
    context_id: int
    needs: int
    ahead: bool  # Only loaded in advance. It yields to a person who would otherwise have nothing to do.


class OpenQuestion(NamedTuple):
    id: int
    question: str


def _is_current(label: Any) -> ColumnElement[bool]:
    later = labels.alias()
    return label.c.kind.not_in(("undo", "retract")) & ~exists().where(later.c.replaces == label.c.id)


# These run for every label, and SQLAlchemy takes longer to build a statement than to run it.
# With a join in place of this subquery, SQLite would go through all that the campaign has ever asked.
_campaign = select(batches.c.campaign).where(batches.c.id == asks.c.batch_id).scalar_subquery()
_ours = _campaign == bindparam("campaign")
_LIVE = (
    select(leases, questions.c.context_id, asks.c.needs)
    .select_from(leases.join(asks).join(questions))
    .where(_ours, leases.c.until > bindparam("now"))
    .order_by(leases.c.until)
)
_took_it_back = (
    select((labels.c.kind == "undo") & (labels.c.source != "review"))
    .where(labels.c.question_id == asks.c.question_id, labels.c.annotator == bindparam("annotator"))
    .order_by(labels.c.id.desc())
    .limit(1)
    .scalar_subquery()
)
_skip, _other = labels.alias(), labels.alias()
_unfinished = batches.alias()
# The loop does not wait for these, since there may be nobody else to ask. They are offered only while some
# batch is open, so that a campaign that has stopped buys nothing more.
_SKIPPED_BY_ANOTHER = (
    select(_skip.c.question_id)
    .join(asks, asks.c.question_id == _skip.c.question_id)
    .where(
        _skip.c.kind == "skip",
        _skip.c.source == "page",
        _skip.c.campaign == bindparam("campaign"),
        _skip.c.annotator != bindparam("annotator"),
        asks.c.wanted > 0,
        exists().where(_unfinished.c.campaign == bindparam("campaign"), _unfinished.c.closed_at.is_(None)),
        _is_current(_skip),
        ~exists().where(
            _other.c.question_id == _skip.c.question_id, _other.c.id != _skip.c.id, _is_current(_other)
        ),
    )
)
_OPEN = select(asks.c.question_id).where(
    or_(asks.c.needs > 0, asks.c.question_id.in_(bindparam("skipped", expanding=True))),
    func.coalesce(_took_it_back, true()),  # No row at all: the person has never seen the question.
    _ours,
)
_IS_OPEN = _OPEN.where(asks.c.question_id == bindparam("question_id"))
_near = questions.alias()
_near_passage = select(_near.c.context_id).where(_near.c.id == bindparam("near"))
_ON_PASSAGE = (
    _OPEN.join(questions)
    .add_columns(questions.c.text)
    .where(questions.c.context_id.in_(_near_passage))
    .order_by(asks.c.batch_id.desc(), asks.c.position)
)
_BEST = (
    _OPEN.join(questions)
    .where(asks.c.question_id.not_in(bindparam("taken", expanding=True)))
    .order_by(
        asks.c.question_id.in_(bindparam("spoken_for", expanding=True)),
        questions.c.context_id.not_in(_near_passage),
        asks.c.batch_id.desc(),
        questions.c.context_id.in_(bindparam("busy", expanding=True)),
        asks.c.position,
    )
    .limit(1)
)
_RELEASE = delete(leases).where(
    leases.c.annotator == bindparam("name"),
    select(questions.c.campaign).where(questions.c.id == leases.c.question_id).scalar_subquery()
    == bindparam("campaign"),
)
_GRANT = insert(leases)


def live(db: Transaction) -> list[Lease]:
    rows = db.execute(_LIVE, {"campaign": db.campaign, "now": time.time()}).all()
    on_screen = {row.annotator: row.question_id for row in rows}  # Each person's longest lease.
    return [
        Lease(question_id, annotator, context_id, needs, on_screen[annotator] != question_id)
        for question_id, annotator, _, context_id, needs in rows
    ]


class OpenQuestions:
    """The questions that one person may answer now.

    They want another person, or their only label is a skip that someone gave on the page. This person has not
    answered or skipped them.
    """

    def __init__(self, db: Transaction, annotator: str) -> None:
        self._db = db
        who = {"campaign": db.campaign, "annotator": annotator}
        self._values = {**who, "skipped": list(db.execute(_SKIPPED_BY_ANOTHER, who).scalars())}

    def __contains__(self, question_id: int) -> bool:
        return self._db.execute(_IS_OPEN, {**self._values, "question_id": question_id}).first() is not None

    def best(
        self, near: int | None, taken: Collection[int], spoken_for: Collection[int], busy: Collection[int]
    ) -> int | None:
        """Choose the one that the person should get, leaving out those `taken`.

        Those `spoken_for` come last. Of the rest: one on the passage of the question `near`; else, in the
        newest batch, the most informative one on a passage that is not `busy`.
        """
        lists = {"taken": list(taken), "spoken_for": list(spoken_for), "busy": list(busy)}
        return self._db.execute(_BEST, {**self._values, "near": near, **lists}).scalar()

    def on_passage_of(self, question_id: int) -> list[OpenQuestion]:
        """List those that share a question's passage, in the order in which they are handed out."""
        rows = self._db.execute(_ON_PASSAGE, {**self._values, "near": question_id})
        return [OpenQuestion(*row) for row in rows]


def grant(db: Transaction, annotator: str, current: int | None, ahead: int | None) -> None:
    """Lease a question to answer and one to load ahead, in place of the person's earlier leases."""
    db.execute(_RELEASE, {"campaign": db.campaign, "name": annotator})
    rows = [
        {"question_id": question_id, "annotator": annotator, "until": time.time() + seconds}
        for question_id, seconds in ((current, LEASE_SECONDS), (ahead, LEASE_SECONDS / 2))
        if question_id is not None
    ]
    if rows:
        db.execute(_GRANT, rows)


def revoke(db: Transaction, lease: Lease) -> None:
    this_lease = (leases.c.question_id == lease.question_id, leases.c.annotator == lease.annotator)
    db.execute(delete(leases).where(*this_lease))
