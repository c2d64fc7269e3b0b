"""Labels that the team owns already. They cost nothing, and are trained on from the first round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from spanloop.core.errors import InputError
from spanloop.core.example import Answer, Example, question_key
from spanloop.core.label import EXISTING, Entry, current_labels
from spanloop.data import locate
from spanloop.ledger import Transaction, batches, labels, pool
from spanloop.ledger.batches import Request, TrainingDetails, of_kind


def take_existing(db: Transaction, examples: Sequence[Example]) -> Counter[str]:
    """Make the ledger's existing labels match these, and count what changed."""
    by_key = {question_key(example): example for example in examples}
    counts = Counter({"no longer in labels.existing": _withdraw_absent(db, by_key)})
    returned = withdrawn_questions(db)
    found = _questions(db, by_key)
    retracted = {label.question_id for label in labels.history(db) if label.kind == "retract"}
    for question_id, question in pool.fetch(db, (i for i in found if i not in retracted)).items():
        example = found[question_id]
        try:
            answers = placed(example, question.context)
        except InputError:
            counts["in labels.existing whose answer is not in the passage as it was asked"] += 1
        else:
            entry = Entry(question_id, EXISTING, "existing", answers=answers, aliases=example.aliases)
            counts["taken from labels.existing"] += labels.add(db, entry)
            if question_id in returned and pool.find(db, example.id) is None:
                pool.rename(db, question_id, example.id)
    return counts


def withdrawn_questions(db: Transaction) -> set[int]:
    """Find the questions that came in with an existing label, and have lost it. They are not asked."""
    return _brought_in(db) - {label.question_id for label in current_labels(labels.history(db))}


def _brought_in(db: Transaction) -> set[int]:
    training = of_kind(batches.all_batches(db), TrainingDetails)
    our_batches = {batch.id for batch in training if batch.details.strategy == EXISTING}
    return {ask.question_id for ask in batches.all_asks(db) if ask.batch_id in our_batches}


def _withdraw_absent(db: Transaction, by_key: dict[int, Example]) -> int:
    """Withdraw the labels whose rows were removed or rewritten. Returns their number."""
    absent = {row.id: row for row in pool.stored(db) if row.asked and row.key not in by_key}
    given = [label for label in current_labels(labels.history(db)) if label.source == "existing"]
    withdrawn = [label for label in given if label.question_id in absent]
    brought_in = _brought_in(db)
    for label in withdrawn:
        labels.undo(db, label)
        if label.question_id in brought_in:  # Nobody is to be asked, and a corrected row may take its id.
            row = absent[label.question_id]
            labels.set_wanted(db, row.id, 0)
            pool.rename(db, row.id, pool.spare_name(pool.file_name(row.name, row.key), row.key))
    return len(withdrawn)


def _questions(db: Transaction, by_key: dict[int, Example]) -> dict[int, Example]:
    """Find each label's question in the pool, or add it, and put it into a batch. Returns them by id."""
    stored = pool.stored(db)
    known, names = {row.key for row in stored}, {row.name for row in stored}
    # Files number their rows alike, so an id that the pool has says nothing.
    pool.add(
        db,
        [
            replace(e, id=pool.spare_name(e.id, key) if e.id in names else e.id, answers=None, aliases=())
            for key, e in by_key.items()
            if key not in known
        ],
    )
    rows = sorted(row for row in pool.stored(db) if row.key in by_key)
    unasked = [row for row in rows if not row.asked]
    if unasked:
        # Offsets count in the label's own copy of the passage.
        texts = {row.id: replace(by_key[row.key], id=row.name, answers=None, aliases=()) for row in unasked}
        pool.rewrite(db, texts)
        batch_id = batches.open_batch(
            db, 0, [Request(row.id, wanted=0) for row in unasked], TrainingDetails(EXISTING)
        )
        batches.close(db, batch_id)
    return {row.id: by_key[row.key] for row in rows}


def placed(example: Example, context: str) -> tuple[Answer, ...]:
    """Find an example's answers in the stored copy of its passage, whose spacing or case may differ."""
    if context == example.context:
        return example.answers or ()
    return tuple(
        locate(context, answer.text, answer.start, None).answers[0] for answer in example.answers or ()
    )
