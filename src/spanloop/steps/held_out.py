"""Keep test data out of training."""

import numpy as np

from spanloop.campaign.evaluation_sets import held_out
from spanloop.core.example import TEST
from spanloop.learner.split import HoldoutBy, overlaps_test_data
from spanloop.ledger import Transaction, batches, facts, given_sets, pool
from spanloop.ledger.batches import ProbeDetails


def hold_test_data(db: Transaction, by: HoldoutBy) -> None:
    """Mark in the pool all that must not be trained on. Call it whenever a set or the pool changes."""
    sets = held_out(batches.all_batches(db), test_file=TEST in facts.read(db).sets)
    test_batches = {batch.id: batch.details for of_set in sets.values() for batch in of_set}
    test_asks = [ask for ask in batches.all_asks(db) if ask.batch_id in test_batches]
    # A probe of questions about passages that were trained on cannot take those passages away.
    alone = {
        i
        for i, details in test_batches.items()
        if isinstance(details, ProbeDetails) and details.known_passages
    }

    stored = pool.keys(db)
    is_test = np.isin(stored.ids, [ask.question_id for ask in test_asks])
    takes_passage = np.isin(stored.ids, [ask.question_id for ask in test_asks if ask.batch_id not in alone])
    test_keys, test_passages = given_sets.keys(db)
    test_keys += stored.keys[is_test].tolist()
    test_passages += stored.passages[takes_passage].tolist() + stored.first_passages[takes_passage].tolist()

    # A passage is test data both as it reads now and as it read before an edit.
    held = overlaps_test_data(by, stored.keys, stored.passages, test_keys, test_passages)
    held |= overlaps_test_data(by, stored.keys, stored.first_passages, test_keys, test_passages)
    pool.set_held(db, stored.ids[held & ~stored.held].tolist(), True)
    pool.set_held(db, stored.ids[stored.held & ~held].tolist(), False)
