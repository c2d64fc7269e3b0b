"""Open the next batch: test questions, a probe of new data, or what the strategy finds most informative."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache, partial

from spanloop.campaign import OpenCampaign
from spanloop.campaign.decision import decide
from spanloop.campaign.next_step import Purchase
from spanloop.campaign.pool import sampling_key
from spanloop.campaign.state import State
from spanloop.core.example import Question
from spanloop.core.prediction import Prediction
from spanloop.learner.specs import step_seed
from spanloop.ledger import facts, pool
from spanloop.ledger.batches import Request, TrainingDetails
from spanloop.ledger.facts import Facts
from spanloop.ledger.rounds import Round
from spanloop.sampling import Pick, Pool, Predict, select, strategy_name
from spanloop.steps import assistant, models
from spanloop.steps.batches import open_batch, questions_together
from spanloop.steps.scored_batches import open_probe, open_test_batch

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
    return open_batch(campaign, state, requests, details, Facts(rest=None))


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
            together=questions_together(campaign, ids),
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
