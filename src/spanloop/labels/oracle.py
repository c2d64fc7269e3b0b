"""The gold oracle: it answers with the labels that the pool came with."""

from spanloop.core.label import ORACLE
from spanloop.ledger import Transaction, batches, labels, pool


def answer(db: Transaction, batch_id: int) -> None:
    for ask in batches.all_asks(db):
        if ask.batch_id != batch_id or not ask.needs:
            continue
        if gold := pool.gold_of(db, ask.question_id):
            labels.add(db, ask.question_id, ORACLE, "oracle", answers=gold[0], aliases=gold[1])
        else:  # The batch was opened for people, and the question has left the files since.
            labels.add(db, ask.question_id, ORACLE, "oracle", kind="skip")
