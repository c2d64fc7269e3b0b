"""The gold oracle: it answers with the labels that the pool came with."""

from spanloop.campaign.state import read_state
from spanloop.config import Config
from spanloop.core.label import ORACLE, Entry
from spanloop.labels.gate import Gate
from spanloop.ledger import Transaction, pool


def answer(db: Transaction, config: Config) -> None:
    """Answer the open questions, as far as the budget goes."""
    gate = Gate(config)
    for ask in read_state(db, config).labels.for_oracle:
        if gate.budget(db).is_spent:
            return
        if gold := pool.gold_of(db, ask.question_id):
            gate.admit(db, Entry(ask.question_id, ORACLE, "oracle", answers=gold[0], aliases=gold[1]))
        else:  # The batch was opened for people, and the question has left the files since.
            gate.admit(db, Entry(ask.question_id, ORACLE, "oracle", kind="skip"))
