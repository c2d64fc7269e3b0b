"""Erase questions for good: the one exception to appending."""

from collections.abc import Sequence

from sqlalchemy import delete, insert, select, update

from spanloop.core.example import Example, question_key, short_hash
from spanloop.core.label import current_labels
from spanloop.ledger import contexts, pool
from spanloop.ledger import labels as label_table
from spanloop.ledger.database import Ledger, Transaction
from spanloop.ledger.schema import (
    asks,
    evaluations,
    forgotten,
    gold,
    labels,
    questions,
    rounds,
    test_questions,
)


class Forgotten:
    """The erased questions, known by hashes of their id and of their text."""

    def __init__(self, db: Transaction) -> None:
        rows = db.execute(select(forgotten).where(forgotten.c.campaign == db.campaign)).all()
        self._names = {row.name_hash for row in rows}
        self._keys = {row.key for row in rows}

    def has_text(self, example: Example) -> bool:
        return bool(self._keys) and question_key(example) in self._keys

    def has_name(self, name: str) -> bool:
        return bool(self._names) and short_hash(name) in self._names

    def __contains__(self, example: Example) -> bool:
        return self.has_name(example.id) or self.has_text(example)


def keys_of(db: Transaction, name: str) -> set[int]:
    """The keys of the pool's and the test files' questions with this id."""
    return {
        key
        for table in (questions, test_questions)
        for key in db.execute(
            select(table.c.key).where(table.c.campaign == db.campaign, table.c.name == name)
        ).scalars()
    }


def erase(db: Transaction, named: Sequence[tuple[str, int]]) -> list[int]:
    """Remove questions, given by id and key, with their answers and unshared passages. Returns their ids."""
    keys = {key for _, key in named}
    rows = [{"campaign": db.campaign, "name_hash": short_hash(name), "key": key} for name, key in named]
    db.execute(insert(forgotten), rows)
    found = [row for row in pool.stored(db) if row.key in keys]
    pool.remove(db, [row.id for row in found if not row.asked])
    for row in found:
        if row.asked:
            _blank(db, row.id)
    db.execute(
        delete(test_questions).where(test_questions.c.campaign == db.campaign, test_questions.c.key.in_(keys))
    )
    contexts.drop_unused(db)
    columns = (evaluations.c.round_id, evaluations.c.identity, evaluations.c.predictions)
    for evaluation in db.execute(select(*columns).join(rounds).where(rounds.c.campaign == db.campaign)).all():
        kept = {key: answer for key, answer in evaluation.predictions.items() if int(key) not in keys}
        if len(kept) < len(evaluation.predictions):
            this_row = (
                evaluations.c.round_id == evaluation.round_id,
                evaluations.c.identity == evaluation.identity,
            )
            db.execute(update(evaluations).where(*this_row).values(predictions=kept))
    return [row.id for row in found]


def _blank(db: Transaction, question_id: int) -> None:
    """Erase an asked question's texts. Who worked on it and for how long stays, since that was paid for."""
    db.execute(
        update(asks).where(asks.c.question_id == question_id).values(suggestions=[], wanted=0, needs=0)
    )
    for label in current_labels(label_table.history(db, question_id)):
        label_table.retract(db, label, ask_again=False)
    db.execute(update(labels).where(labels.c.question_id == question_id).values(answers=[], aliases=[]))
    db.execute(delete(gold).where(gold.c.question_id == question_id))
    pool.release_names(db, [question_id])
    nothing = {"text": "", "context_id": contexts.store(db, [""])[""]}
    db.execute(update(questions).where(questions.c.id == question_id).values(nothing))


def blanked(db: Transaction) -> set[int]:
    """The ids of the erased questions that had been asked."""
    query = select(questions.c.id).where(questions.c.campaign == db.campaign, questions.c.text == "")
    return set(db.execute(query).scalars())


def scrub(ledger: Ledger) -> None:
    """Rewrite the database's files, which keep deleted rows until something overwrites them."""
    statements = ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"]
    if ledger.engine.name != "sqlite":
        statements = ["VACUUM FULL contexts, questions, gold, test_questions, asks, labels, evaluations"]
    ledger.run_alone(statements)
