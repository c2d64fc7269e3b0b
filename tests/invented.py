"""Rounds with invented answers, for tests of what follows from scores. No model runs."""

import numpy as np

from spanloop.campaign.decision import decide
from spanloop.campaign.evaluation_sets import score
from spanloop.core.example import question_key
from spanloop.core.recipe import Recipe
from spanloop.core.spec import Spec, TrainingLog
from spanloop.labels import oracle
from spanloop.ledger import batches, facts, rounds
from spanloop.ledger.facts import Facts, Promotion
from spanloop.steps.prepare import take_in
from spanloop.steps.sample import open_training_batch


def answers(examples, f1):
    """Right for the first `f1` percent of the questions, in an order that is the same every time."""
    order = np.random.default_rng(0).permutation(len(examples))
    return {
        str(question_key(example)): (example.answers[0].text, 0.9)
        if rank < f1 / 100 * len(order)
        else ("zzz", 0.1)
        for rank, example in zip(order, examples, strict=True)
    }


def open_next_batch(campaign, predict=None):
    """Open the training batch that the campaign would buy next, whatever else it has to do."""
    state = campaign.state()
    return open_training_batch(campaign, state, decide(state).batch, predict)


def buy_batch(campaign):
    take_in(campaign)
    batch_id = open_next_batch(campaign)
    with campaign.ledger.write() as db:
        oracle.answer(db, campaign.config)
        batches.close(db, batch_id)


def add_rounds(project, *scores):
    """Each round buys a batch. Its score is a number for all sets, or one for each by name."""
    stop = project.settings["stop"]
    project.set(stop=dict.fromkeys(stop) | {"saturation": False, "falling": False, "flat": False})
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
            state.labels.training_ids,
            curve=state.curve.key,
            number=state.curve.next_number,
            labels=len(state.labels.training),
            settings=state.curve.settings,
            fingerprints={},
            spec=Spec(campaign.config.model.name, None, None, 0, 0, Recipe(), None, abstains=False),
        )
        rounds.save_training(db, round_id, TrainingLog("none"))
        for name, test_set in state.curve.sets.items():
            examples = test_set.examples(db)
            given = answers(examples, f1[name] if isinstance(f1, dict) else f1)
            rounds.save_evaluation(
                db, round_id, test_set.identity, test_set.version, score(examples, given), given
            )
        facts.update(db, Facts(checkpoints={campaign.config.model.name: False}))
    state = campaign.state()
    with campaign.ledger.write() as db:
        facts.update(db, Facts(champion=Promotion(round_id, state.curve.scores_key)))
