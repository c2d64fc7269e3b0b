"""Labels that the team owns already. They cost nothing, and are trained on from the first round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from spanloop.core.example import Example, question_key
from spanloop.core.label import EXISTING
from spanloop.ledger import Transaction, batches, labels, pool
from spanloop.ledger.batches import Request, TrainingDetails

ON_ANOTHER_COPY = "existing labels left out, as their question was asked on another copy of its passage"


def take_existing(db: Transaction, examples: Sequence[Example]) -> Counter[str]:
    """Give each label to the pool's question of the same text, or add its question. Returns what was done."""
    if not examples:
        return Counter()
    stored = pool.stored(db)
    by_key = {row.key: row for row in stored}
    names = {row.name for row in stored}
    found: dict[int, Example] = {}
    for key, example in {question_key(example): example for example in examples}.items():
        row = by_key.get(key)
        if row is None:
            # Files number their rows alike, so an id that the pool has says nothing.
            name = pool.spare_name(example) if example.id in names else example.id
            pool.add(db, [Example(name, example.question, example.context)])
            found[pool.last_id(db)] = example
            continue
        if not row.asked:  # Offsets count in the label's own copy of the passage.
            pool.rewrite(db, {row.id: replace(example, id=row.name, answers=None, aliases=())})
        found[row.id] = example

    asked = {row.id for row in stored if row.asked}
    if requests := [Request(question_id) for question_id in found if question_id not in asked]:
        batches.close(db, batches.open_batch(db, 0, requests, TrainingDetails(EXISTING)))
    withdrawn = {label.question_id for label in labels.history(db) if label.kind == "retract"}
    counts: Counter[str] = Counter()
    for question_id, question in pool.fetch(db, found).items():
        example = found[question_id]
        if question.context != example.context:
            counts[ON_ANOTHER_COPY] += 1
        elif question_id not in withdrawn:
            counts["existing labels taken"] += labels.add(
                db, question_id, EXISTING, "existing", answers=example.answers or (), aliases=example.aliases
            )
    return counts
