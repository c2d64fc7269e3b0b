"""Rank the training labels by how unlikely models find them that did not learn from them."""

from dataclasses import dataclass, replace

from spanloop.campaign import OpenCampaign
from spanloop.campaign.labels import batch_name
from spanloop.campaign.state import State
from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.core.label import labelled
from spanloop.learner.specs import round_spec, step_seed
from spanloop.ledger import doubts, pool, rounds
from spanloop.ledger.doubts import Doubt
from spanloop.steps.models import starting_model

FEWEST = 9  # Training labels.


@dataclass(frozen=True)
class DoubtedLabel:
    id: str
    doubt: float  # From 0 to 1.
    doubtful: bool  # It is near the top of the list, and the page's Review shows it first.
    question: str
    answers: list[str]  # The label's. Empty: it says that there is none.
    model_answer: str
    annotators: list[str]
    batch: str  # Such as "round 2", or "existing".


def audit(campaign: OpenCampaign) -> list[DoubtedLabel]:
    """List the training labels, the most doubtful first. No model is trained while they stay the same."""
    state = campaign.started()
    training = state.labels.training
    if len(training) < FEWEST:
        raise InputError(f"An audit needs {FEWEST} training labels or more, and there are {len(training)}.")
    with campaign.ledger.read() as db:
        examples = {i: labelled(question, training[i]) for i, question in pool.fetch(db, training).items()}
        found = doubts.ranked(db)
    bases = {i: rounds.basis([label.id for label in training[i]]) for i in examples}
    if {one.question_id: one.basis for one in found} != bases:
        fresh = _doubts(campaign, state, examples, bases)
        with campaign.ledger.write() as db:
            still_there = pool.fetch(db, examples)  # `forget` may have come meanwhile.
            doubts.replace_all(db, [one for one in fresh if one.question_id in still_there])
            found = doubts.ranked(db)

    doubtful, batches = set(doubts.doubtful(found)), _batch_names(state)
    return [
        DoubtedLabel(
            id=example.id,
            doubt=one.doubt,
            doubtful=one in doubtful,
            question=example.question,
            answers=list(dict.fromkeys(example.gold_texts)),
            model_answer=example.context[one.answer_start : one.answer_end],
            annotators=[label.annotator for label in training[one.question_id]],
            batch=batches[one.question_id],
        )
        for one in found
        if (example := examples.get(one.question_id))
    ]


def _doubts(
    campaign: OpenCampaign, state: State, examples: dict[int, Example], bases: dict[int, str]
) -> list[Doubt]:
    from spanloop.learner.cross_check import cross_check

    config, start = campaign.config, starting_model(campaign, state.curve.latest)
    seed = step_seed(config.seed, "train", 0)
    spec = round_spec(replace(config.training, eda=None), start, seed=seed, labels=len(examples), warm=False)
    checked = cross_check(spec, list(examples.values()), config.model.device, campaign.readers)
    return [
        Doubt(i, bases[i], doubt, answer.start, answer.start + len(answer.text))
        for i, (doubt, answer) in zip(examples, checked, strict=True)
    ]


def _batch_names(state: State) -> dict[int, str]:
    """Name each question's batch."""
    names = {batch.id: "the former test set" for batch in state.labels.batches}
    names |= {batch.id: batch_name(batch) for batch in state.labels.training_batches}
    return {ask.question_id: names[ask.batch_id] for ask in state.labels.asks}
