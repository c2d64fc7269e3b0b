"""Erase questions for good: the one exception to appending."""

from collections.abc import Sequence

from sqlalchemy import delete, insert, select, update

from spanloop.example import Example, question_key, short_hash
from spanloop.ledger import contexts, pool
from spanloop.ledger.database import Ledger, Transaction
from spanloop.ledger.schema import evaluations, forgotten, questions, rounds, test_questions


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


def erase(db: Transaction, named: Sequence[tuple[str, int]]) -> None:
    """Remove questions, given by id and key, with their labels, models' answers and unshared passages."""
    keys = {key for _, key in named}
    rows = [{"campaign": db.campaign, "name_hash": short_hash(name), "key": key} for name, key in named]
    db.execute(insert(forgotten), rows)
    pool.remove(db, [row.id for row in pool.stored(db).values() if row.key in keys])
    db.execute(
        delete(test_questions).where(test_questions.c.campaign == db.campaign, test_questions.c.key.in_(keys))
    )
    contexts.drop_unused(db)
    columns = (evaluations.c.round_id, evaluations.c.identity, evaluations.c.predictions)
    for row in db.execute(select(*columns).join(rounds).where(rounds.c.campaign == db.campaign)).all():
        kept = {key: answer for key, answer in row.predictions.items() if int(key) not in keys}
        if len(kept) < len(row.predictions):
            own = (evaluations.c.round_id == row.round_id, evaluations.c.identity == row.identity)
            db.execute(update(evaluations).where(*own).values(predictions=kept))


def scrub(ledger: Ledger) -> None:
    """Rewrite the database's files, which keep deleted rows until something overwrites them."""
    statements = ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"]
    if ledger.engine.name != "sqlite":
        statements = ["VACUUM FULL contexts, questions, gold, test_questions, asks, labels, evaluations"]
    ledger.run_alone(statements)
