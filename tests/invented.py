"""Rounds with invented answers, for tests of what follows from scores. No model runs."""

import numpy as np

from spanloop import batching
from spanloop.evaluation_sets import score
from spanloop.example import question_key
from spanloop.labels import oracle
from spanloop.ledger import batches, facts, rounds
from spanloop.refresh import refresh


def answers(examples, f1):
    """Right for the first `f1` percent of the questions, in an order that is the same every time."""
    order = np.random.default_rng(0).permutation(len(examples))
    return {
        str(question_key(example)): (example.answers[0].text, 0.9)
        if rank < f1 / 100 * len(order)
        else ("zzz", 0.1)
        for rank, example in zip(order, examples, strict=True)
    }


def buy_batch(campaign):
    refresh(campaign)
    batch_id = batching.open_training_batch(campaign, campaign.state(), None)
    with campaign.ledger.write() as db:
        oracle.answer(db, batch_id)
        batches.close(db, batch_id)


def add_rounds(project, *scores):
    """Each round buys a batch. Its score is a number for all sets, or one for each by name."""
    stop = project.settings["stop"]
    project.set(stop=dict.fromkeys(stop) | {"saturation": False})
    with project.open() as campaign:
        for f1 in scores:
            buy_batch(campaign)
            _add_round(campaign, f1)
    project.settings["stop"] = stop
    return project.set()


def _add_round(campaign, f1):
    state = campaign.state()
    with campaign.ledger.write() as db:
        round_id = rounds.open_round(
            db,
            state.training_ids,
            curve=state.curve,
            number=state.next_number,
            labels=len(state.training),
            settings=state.settings,
            fingerprints={},
            training={"device": "none"},
        )
        for name, own in state.sets.items():
            examples = own.examples(db)
            given = answers(examples, f1[name] if isinstance(f1, dict) else f1)
            rounds.save_evaluation(db, round_id, own.identity, own.version, score(examples, given), given)
        facts.put(db, "checkpoints", {campaign.config.model.name: False})
    state = campaign.state()
    with campaign.ledger.write() as db:
        facts.put(db, "champion", {"round_id": round_id, "scores": state.scores_key})
