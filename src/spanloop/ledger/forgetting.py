"""Erase questions for good: the one exception to appending."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from spanloop.core.example import Example, Question, passage_key, question_key, short_hash
from spanloop.core.label import current_labels
from spanloop.ledger import contexts as context_table
from spanloop.ledger import labels as label_table
from spanloop.ledger import pool
from spanloop.ledger.database import Ledger, Transaction
from spanloop.ledger.given_sets import FORMER
from spanloop.ledger.schema import (
    asks,
    contexts,
    departed,
    doubts,
    evaluations,
    forgotten,
    gold,
    labels,
    questions,
    rounds,
    surplus,
    test_questions,
)
from spanloop.ledger.traces import Trace, Traces

_TEXT = select(questions.c.text).where(questions.c.id == bindparam("id"))
_IS_FORMER = test_questions.c.set_name.endswith(FORMER)


class Named(NamedTuple):
    """A question that an id may mean."""

    question: Question  # With the id that its file gives it.
    key: int
    place: str  # "the pool", or the set.


class Forgotten:
    """Knows the erased questions again: by their exact text, and after small edits."""

    def __init__(self, db: Transaction) -> None:
        rows = db.execute(select(forgotten).where(forgotten.c.campaign == db.campaign)).all()
        self._keys = {row.key for row in rows}
        self._traces = Traces()
        for row in rows:
            self._traces.add(row.name_hash, Trace(**row.trace) if row.trace else None)
        # What the ledger holds stood beside the erased questions, so it is none of them.
        self._others: set[int] = set()
        for table in (questions, test_questions, departed) if rows else ():
            self._others.update(
                db.execute(select(table.c.key).where(table.c.campaign == db.campaign)).scalars()
            )

    def has_name(self, name: str) -> bool:
        return self._traces.has_name(name)

    def __contains__(self, example: Example) -> bool:
        if not self._keys:
            return False
        if example.document and _document_key(example.context) in self._keys:
            return True
        key = question_key(example)
        return key in self._keys or (key not in self._others and self._traces.recognise(example))


def named(db: Transaction, name: str) -> list[Named]:
    """Find the distinct questions of the pool and the test files that their files gave this id."""
    found: dict[int, Named] = {}
    for table in (questions, test_questions):
        query = (
            select(table, contexts.c.text.label("context"))
            .join(contexts)
            .where(table.c.campaign == db.campaign)
        )
        for row in db.execute(
            query.where(table.c.name.startswith(name, autoescape=True)).order_by(table.c.id)
        ):
            if pool.file_name(row.name, row.key) == name:
                place = "the pool" if table is questions else f"the set {row.set_name}"
                found.setdefault(row.key, Named(Question(name, row.text, row.context), row.key, place))
    # An earlier wording of a test question is no other question. It is erased along with it.
    edits = _former_wordings(db, [one for one in found.values() if not one.place.endswith(FORMER)])
    return [one for one in found.values() if one.key not in edits or not one.place.endswith(FORMER)]


def _former_wordings(db: Transaction, chosen: Sequence[Named]) -> set[int]:
    """Find the keys of the questions that have left a test file, and of which these are edits."""
    traces = Traces()
    for one in chosen:
        traces.add(short_hash(one.question.id), Trace.of(one.question))
    query = select(test_questions, contexts.c.text.label("context")).join(contexts)
    rows = db.execute(query.where(test_questions.c.campaign == db.campaign, _IS_FORMER))
    return {row.key for row in rows if traces.recognise(Example(row.name, row.text, row.context))}


def erase(db: Transaction, chosen: Sequence[Named]) -> None:
    """Remove questions with their answers, and the passages that no other question shares."""
    keys = {one.key for one in chosen}
    rows = [
        {"name_hash": short_hash(one.question.id), "key": one.key, "trace": asdict(Trace.of(one.question))}
        for one in chosen
    ]
    db.execute(insert(forgotten).values(campaign=db.campaign), rows)
    found = [row for row in pool.stored(db) if row.key in keys]
    pool.remove(db, [row.id for row in found if not row.asked])
    for row in found:
        if row.asked:
            _blank(db, row.id)
    wordings = _former_wordings(db, chosen)
    erased = test_questions.c.key.in_(keys) | (_IS_FORMER & test_questions.c.key.in_(wordings))
    db.execute(delete(test_questions).where(test_questions.c.campaign == db.campaign, erased))
    context_table.drop_unused(db)
    columns = (evaluations.c.round_id, evaluations.c.identity, evaluations.c.predictions)
    for evaluation in db.execute(select(*columns).join(rounds).where(rounds.c.campaign == db.campaign)).all():
        kept = {key: answer for key, answer in evaluation.predictions.items() if int(key) not in keys}
        if len(kept) < len(evaluation.predictions):
            this_row = (
                evaluations.c.round_id == evaluation.round_id,
                evaluations.c.identity == evaluation.identity,
            )
            db.execute(update(evaluations).where(*this_row).values(predictions=kept))


def erase_documents(db: Transaction, texts: Collection[str]) -> None:
    """Keep these documents from returning with a question that is new."""
    rows = [{"name_hash": 0, "key": _document_key(text), "trace": None} for text in texts]
    if rows:
        db.execute(insert(forgotten).values(campaign=db.campaign), rows)


def _document_key(text: str) -> int:
    return short_hash("document", passage_key(text))


def _blank(db: Transaction, question_id: int) -> None:
    """Erase an asked question's texts. Who worked on it and for how long stays, since that was paid for."""
    db.execute(
        update(asks).where(asks.c.question_id == question_id).values(suggestions=[], wanted=0, needs=0)
    )
    for label in current_labels(label_table.history(db, question_id)):
        label_table.retract(db, label, ask_again=False)
    db.execute(update(labels).where(labels.c.question_id == question_id).values(answers=[], aliases=[]))
    db.execute(delete(doubts).where(doubts.c.question_id == question_id))
    db.execute(delete(gold).where(gold.c.question_id == question_id))
    db.execute(delete(surplus).where(surplus.c.question_id == question_id))
    pool.release_names(db, [question_id])
    nothing: dict[str, object] = {"text": "", "user_columns": None, "document": None}
    nothing |= {"context_id": context_table.store(db, [""])[""]}
    db.execute(update(questions).where(questions.c.id == question_id).values(nothing))


def is_erased(db: Transaction, question_id: int) -> bool:
    return bool(db.execute(_TEXT, {"id": question_id}).scalar() == "")


def scrub(ledger: Ledger) -> None:
    """Rewrite the database's files, which keep deleted rows until something overwrites them."""
    statements = ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"]
    if ledger.engine.name != "sqlite":
        statements = [
            "VACUUM FULL contexts, questions, gold, test_questions, asks, labels, surplus, evaluations"
        ]
    ledger.run_alone(statements)
