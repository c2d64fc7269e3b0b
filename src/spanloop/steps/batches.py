"""What the opening of every kind of batch shares."""

from dataclasses import replace
from statistics import median

import numpy as np

from spanloop.campaign import OpenCampaign
from spanloop.campaign.state import State
from spanloop.learner.split import draw_questions
from spanloop.ledger import batches, facts, pool
from spanloop.ledger.batches import Details, Request
from spanloop.ledger.facts import Facts
from spanloop.steps.held_out import hold_test_data

TOGETHER = 10  # The most questions of one passage that are taken at a time.
LONG_PASSAGE = 3000  # Characters. Reading so many takes longer than answering does.
MEASURED = 25  # Passages, for their usual length.


def questions_together(campaign: OpenCampaign, free: np.ndarray) -> int:
    """Say how many of a passage's questions a batch takes at once, so that a person reads it only once."""
    config, together = campaign.config, campaign.config.sampling.together
    if together is None and config.labels.asks_people and len(free):
        with campaign.ledger.read() as db:
            lengths = [len(one.context) for one in pool.fetch(db, draw_questions(free, MEASURED)).values()]
        together = config.pool.documents is not None or median(lengths) >= LONG_PASSAGE
    return TOGETHER if together else 1


def open_batch(
    campaign: OpenCampaign, state: State, requests: list[Request], details: Details, news: Facts
) -> int:
    """Commit a batch with the facts that it changes. A random share of it goes to two people."""
    rng = np.random.default_rng(len(state.labels.asks))
    for i in rng.permutation(len(requests))[: campaign.config.labels.second_opinions(len(requests))]:
        requests[i] = replace(requests[i], wanted=2)
    with campaign.ledger.write() as db:
        batch_id = batches.open_batch(db, state.curve.next_number, requests, details)
        facts.update(db, news)
    hold_test_data(campaign)
    return batch_id
