"""The open questions that may be sent out, to a file or to Label Studio."""

from spanloop.config import Config
from spanloop.labels.gate import Gate
from spanloop.ledger import Transaction, batches


def handout(db: Transaction, config: Config) -> dict[int, int]:
    """Count the people to ask each open question. Those on one passage come together.

    A limit that was lowered since they were asked leaves the least informative ones out.
    """
    open_asks = [ask for ask in batches.all_asks(db) if ask.needs]
    left = Gate(config).budget(db).left if open_asks else 0
    by_passage: dict[int, dict[int, int]] = {}
    for ask in sorted(open_asks, key=lambda ask: -ask.batch_id):  # The loop waits for the newest batch.
        if people := min(ask.needs, left):
            by_passage.setdefault(ask.passage, {})[ask.question_id] = people
            left -= people
    return {question_id: people for group in by_passage.values() for question_id, people in group.items()}
