"""Open the next batch: test questions, a probe of new data, or what the strategy finds most informative."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial

import numpy as np

from spanloop.campaign import OpenCampaign
from spanloop.campaign.decision import decide
from spanloop.campaign.holdout import holdout_asked
from spanloop.campaign.next_step import Purchase
from spanloop.campaign.pool import sampling_key
from spanloop.campaign.state import State
from spanloop.core.errors import InputError
from spanloop.core.example import TEST, Question
from spanloop.core.phrases import counted
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import say
from spanloop.learner.specs import step_seed
from spanloop.learner.split import draw_holdout, draw_probe, draw_questions
from spanloop.ledger import batches, facts, pool
from spanloop.ledger.batches import Details, HoldoutDetails, ProbeDetails, Request, TrainingDetails
from spanloop.ledger.facts import Facts
from spanloop.ledger.rounds import Round
from spanloop.sampling import Pick, Pool, Predict, select, strategy_name
from spanloop.steps import assistant, models
from spanloop.steps.held_out import hold_test_data

F1_SPREAD = 42  # The standard deviation of single questions' F1, for a model that scores 50 to 75.
UNRANKED = ("random", "context")  # Their scores say nothing about a question.

# Makes a round's model ready to score candidates.
Ranker = Callable[[OpenCampaign, Round], AbstractContextManager[Predict]]


@contextmanager
def rank_here(campaign: OpenCampaign, round_: Round) -> Iterator[Predict]:
    """Score candidates in this process."""
    reader = models.reader_of(campaign, round_)
    yield partial(models.answer, reader, description="Choosing the next batch", exact=False)


def sample_batch(campaign: OpenCampaign, purchase: Purchase, ranker: Ranker = rank_here) -> int | None:
    """Open the batch unless one is open already, and return its id. None: there is nothing left to ask."""
    state = campaign.state()
    if purchase.batch_id or state.labels.open_batch:
        return state.labels.open_batch.batch_id if state.labels.open_batch else purchase.batch_id
    if purchase.role == "test":
        return open_test_batch(campaign, state, purchase.questions)
    if purchase.role == "probe":
        return open_probe(campaign, state, purchase.questions)
    latest = state.curve.latest
    if latest is None or not state.curve.points:
        return open_training_batch(campaign, state, purchase.questions, None)
    with ExitStack() as stack:
        # Made ready on first use, so that a strategy that asks no model loads none.
        ready = cache(lambda: stack.enter_context(ranker(campaign, latest)))
        return open_training_batch(campaign, state, purchase.questions, lambda questions: ready()(questions))


def open_test_batch(campaign: OpenCampaign, state: State, size: int) -> int:
    asks, test_set = state.labels.asks, state.curve.sets.get(TEST)
    with campaign.ledger.read() as db:
        ids, passages = pool.free(db, of_people=campaign.config.labels.asks_people)
    # An earlier test set whose labels are all gone takes no share of the contexts.
    held = {ask.passage for ask in asks if ask.held} if test_set else set()
    chosen = draw_holdout(
        campaign.config.holdout.by, ids, passages, size, {ask.passage for ask in asks}, held
    )
    if chosen and not state.labels.training and state.budget.affordable(len(chosen) + 1) <= len(chosen):
        or_overlap = " or labels.overlap" if campaign.config.labels.overlap else ""
        raise InputError(
            f"The test set would take all of the budget, and no model could be trained. "
            f"Raise stop.{state.budget.room.limit}, or lower holdout.size{or_overlap}."
        )
    if chosen:
        price = state.budget.quote(len(chosen))
        error = 1.96 * F1_SPREAD / (len(chosen) + (test_set.size if test_set else 0)) ** 0.5
        say(
            f"The test set is labelled first: {counted(len(chosen), 'question')} ({price}). "
            f"It will measure F1 to about ± {error:.0f} points."
        )
    elif test_set:
        say("The test set cannot grow: it may take at most a fifth of the contexts.")
    else:
        raise InputError(
            "No test set can be held out of this pool: it needs unasked questions on at least five contexts. "
            "Give a labelled `test` file, or set `holdout: {by: question}`."
        )
    details = HoldoutDetails(size + holdout_asked(state.labels) if test_set else size)
    return _open(campaign, state, [Request(i) for i in chosen], details, Facts())


def open_probe(campaign: OpenCampaign, state: State, size: int) -> int:
    arrivals = state.facts.rest
    assert arrivals
    with campaign.ledger.read() as db:
        ids, passages = pool.free(db, after=arrivals.examined)
    unknown = ~np.isin(passages, [ask.passage for ask in state.labels.asks])
    known_passages = bool(unknown.sum() < size)
    if known_passages or campaign.config.holdout.by == "question":
        chosen = draw_questions(ids, size)
    else:
        chosen = draw_probe(ids[unknown], passages[unknown], size)
    say(
        f"The pool has {counted(len(ids), 'new question')}. Checking the champion on {len(chosen):,} of them "
        f"({state.budget.quote(len(chosen))})."
    )
    details = ProbeDetails(
        set=f"new-{len(state.labels.probes) + 1}",
        after=arrivals.examined,
        labels=len(state.labels.training),
        known_passages=known_passages,
    )
    examined = Facts(rest=replace(arrivals, examined=int(ids.max())))
    return _open(campaign, state, [Request(i) for i in chosen], details, examined)


def open_training_batch(
    campaign: OpenCampaign, state: State, size: int, predict: Predict | None
) -> int | None:
    """Open the batch that the strategy chooses, if it finds any. Without a model, `predict` is None."""
    began, suggests = time.monotonic(), campaign.config.labels.asks_people
    predicted: dict[Question, Prediction] = {}

    def predict_and_keep(questions: Sequence[Question]) -> list[Prediction]:
        assert predict
        predictions = predict(questions)
        predicted.update(zip(questions, predictions, strict=True))
        return predictions

    ranking = predict_and_keep if predict and suggests else predict
    picks = _choose(campaign, state, size, ranking)
    if not picks:
        with campaign.ledger.write() as db:
            facts.update(db, Facts(exhausted=sampling_key(state.facts, campaign.config.sampling)))
        return None

    questions = _fetch(campaign, [pick.key for pick in picks])
    of_assistant = assistant.suggestions(campaign, state, questions) if suggests else {}
    unseen = [
        question for question in questions if question not in predicted and question not in of_assistant
    ]
    if predict and suggests and unseen:
        predict_and_keep(unseen)
    offered = {question: prediction.spans for question, prediction in predicted.items()}
    offered |= {question: (span,) for question, span in of_assistant.items()}
    requests = [
        Request(
            pick.key,
            score=None if pick.strategy in UNRANKED else pick.score,
            suggestions=offered.get(question, ()),
        )
        for pick, question in zip(picks, questions, strict=True)
    ]
    details = TrainingDetails(picks[0].strategy, seconds=time.monotonic() - began)
    return _open(campaign, state, requests, details, Facts(rest=None))


def _choose(campaign: OpenCampaign, state: State, size: int, predict: Predict | None) -> list[Pick]:
    """Choose among the questions that reopened the campaign, while there are any, and else among all."""
    sampling = campaign.config.sampling
    asked = Counter(ask.passage for ask in state.labels.asks if not ask.held)
    for after in dict.fromkeys([_reopened_after(state), 0]):
        with campaign.ledger.read() as db:
            ids, passages = pool.free(db, after, of_people=campaign.config.labels.asks_people)
        picks = select(
            Pool(ids, passages, asked, partial(_fetch, campaign)),
            size,
            strategy=strategy_name(sampling.strategy),
            seed=step_seed(campaign.config.seed, "sample", len(state.labels.training_batches)),
            predict=predict,
            competence=state.curve.points[-1].f1 if predict else None,
            per_context=sampling.per_context,
            max_contexts=sampling.max_contexts,
            candidates=sampling.candidates,
        )
        if picks:
            break
    return picks


def _reopened_after(state: State) -> int:
    """Find the id after which the questions begin that reopened the campaign and still gain from labels."""
    verdicts = decide(state).verdicts
    for probe in reversed(state.labels.probes):
        verdict = verdicts.get(probe.details.set)
        if verdict and verdict.watched and verdict.saturated_at is None:
            return probe.details.after
    return 0


def _fetch(campaign: OpenCampaign, ids: Sequence[int]) -> list[Question]:
    with campaign.ledger.read() as db:
        return list(pool.fetch(db, ids).values())


def _open(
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
