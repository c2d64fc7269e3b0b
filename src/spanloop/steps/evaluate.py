"""Have a round's model answer the test sets, and keep its answers with their scores."""

import time
from collections.abc import Sequence

from spanloop.campaign import OpenCampaign
from spanloop.campaign.evaluation_sets import score
from spanloop.campaign.next_step import sets_to_evaluate
from spanloop.campaign.state import State
from spanloop.core.example import TEST, question_key
from spanloop.ledger import rounds
from spanloop.ledger.rounds import Round
from spanloop.steps import models


def evaluate(campaign: OpenCampaign) -> int | None:
    """Score the latest model on the sets that it lacks. Returns its round's number if that finishes it."""
    state = campaign.state()
    latest, names = state.curve.latest, sets_to_evaluate(state)
    if latest is None or not names:
        return None
    evaluate_on(campaign, state, latest, names)
    return latest.number if TEST in names else None


def evaluate_on(campaign: OpenCampaign, state: State, round_: Round, names: Sequence[str]) -> None:
    reader = models.reader_of(campaign, round_)
    began, results = time.monotonic(), []
    for name in names:
        test_set = state.curve.sets[name]
        with campaign.ledger.read() as db:
            questions, examples = test_set.questions(db), test_set.examples(db)
        predictions = models.answer(reader, questions, f"Round {round_.number}: evaluating on {name}")
        answers = {
            str(question_key(question)): (prediction.text, prediction.confidence)
            for question, prediction in zip(questions, predictions, strict=True)
        }
        results.append((test_set, score(examples, answers), answers))
    with campaign.ledger.write() as db:
        for test_set, found, answers in results:
            rounds.save_evaluation(db, round_.id, test_set.identity, test_set.version, found, answers)
        if TEST in names:  # A set that comes later must not change what the round cost.
            rounds.add_seconds(db, round_.id, time.monotonic() - began)
