"""Give a first round a learning curve, from models that are trained on nested parts of its labels."""

import time

import numpy as np

from spanloop.campaign import OpenCampaign
from spanloop.campaign.next_step import parts_to_train
from spanloop.core.example import TEST
from spanloop.core.label import by_question
from spanloop.ledger import rounds
from spanloop.steps.models import answer_set, fit_round, open_relative


def train_parts(campaign: OpenCampaign) -> None:
    """Train and score the latest round's parts that are missing. Their models are not saved."""
    state = campaign.state()
    latest, sizes = state.curve.latest, parts_to_train(state)
    if latest is None or not sizes:
        return
    history = {label.id: label for label in state.labels.history}
    questions = list(by_question(history[i] for i in latest.label_ids).values())
    order = np.random.default_rng(latest.spec.seed).permutation(len(questions))
    watched = [one for name, one in state.curve.sets.items() if name in (TEST, *campaign.config.stop.watch)]
    for size in sizes:
        began = time.monotonic()
        label_ids = [label.id for place in sorted(order[:size]) for label in questions[place]]
        part = open_relative(campaign, latest, "part", label_ids, size, latest.fingerprints)
        log = fit_round(campaign, part).log
        results = [(test_set, *answer_set(campaign, part, test_set)) for test_set in watched]
        with campaign.ledger.write() as db:
            rounds.save_training(db, part.id, log)
            rounds.add_seconds(db, part.id, time.monotonic() - began)
            for test_set, score, answers in results:
                rounds.save_evaluation(db, part.id, test_set.identity, test_set.version, score, answers)
