"""Open the next batch: test questions, a probe of new data, or what the strategy finds most informative."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from spanloop.campaign import Campaign
from spanloop.config import TEST
from spanloop.console import say
from spanloop.errors import InputError
from spanloop.evaluation_sets import hold_test_data
from spanloop.example import Question, short_hash
from spanloop.holdout import draw_holdout, draw_probe, draw_questions
from spanloop.ledger import batches, facts, pool
from spanloop.ledger.batches import Request, Role
from spanloop.phrases import counted
from spanloop.reader.prediction import Prediction
from spanloop.roi import budget
from spanloop.roi.decision import decide, price_of
from spanloop.sampling import Pool, Predict, select, strategy_name
from spanloop.state import State

F1_SPREAD = 42  # The standard deviation of single questions' F1, for a model that scores 50 to 75.


def open_test_batch(campaign: Campaign, state: State) -> int:
    size, had = budget.holdout_to_ask(state), state.sets[TEST].size if TEST in state.sets else 0
    with campaign.ledger.read() as db:
        ids, passages = pool.free(db)
    if campaign.config.holdout.by == "question":
        chosen = draw_questions(ids, size)
    else:
        taken = {ask.passage for ask in state.asks if ask.held}
        contexts = len(np.union1d(passages, np.array([ask.passage for ask in state.asks], dtype=np.int64)))
        used = {ask.passage for ask in state.asks}
        chosen = draw_holdout(ids, passages, size, max(contexts // 5 - len(taken), 0), used)
    if not chosen and not had:
        raise InputError(
            "No test set can be held out of this pool: it needs unasked questions on at least five contexts. "
            "Give a labelled `test` file, or set `holdout: {by: question}`."
        )
    if chosen:
        labels = len(chosen) + budget.overlapping(campaign.config, len(chosen))
        say(
            f"The test set is labelled first: {counted(len(chosen), 'question')} "
            f"({price_of(state, labels)}). "
            f"It will measure F1 to about ± {1.96 * F1_SPREAD / (had + len(chosen)) ** 0.5:.0f} points."
        )
    else:
        say("The test set cannot grow: it may take at most a fifth of the contexts.")
    reached = max((batch.details["size"] for batch in state.batches if batch.role == "test"), default=0)
    return _open(
        campaign, state, "test", [Request(i) for i in chosen], {"size": (reached if had else 0) + size}
    )


def open_probe(campaign: Campaign, state: State) -> int:
    size, rest = budget.probe_to_ask(state), state.facts["rest"]
    with campaign.ledger.read() as db:
        ids, passages = pool.free(db, after=rest["examined"])
    unknown = ~np.isin(passages, [ask.passage for ask in state.asks])
    known_passages = bool(unknown.sum() < size)
    if known_passages or campaign.config.holdout.by == "question":
        chosen = draw_questions(ids, size)
    else:
        chosen = draw_probe(ids[unknown], passages[unknown], size)
    say(
        f"The pool has {counted(len(ids), 'new question')}. Checking the champion on {len(chosen):,} of them "
        f"({price_of(state, len(chosen))})."
    )
    details = {
        "set": f"new-{sum(batch.role == 'probe' for batch in state.batches) + 1}",
        "after": rest["examined"],
        "labels": len(state.training),
        "known_passages": known_passages,
    }
    examined = {"rest": rest | {"examined": int(ids.max())}}
    return _open(campaign, state, "probe", [Request(i) for i in chosen], details, examined)


def open_training_batch(campaign: Campaign, state: State, predict: Predict | None) -> int | None:
    """`predict` is None while no model answers questions. Returns None if nothing can be asked any more."""
    config, began = campaign.config, time.monotonic()
    strategy = strategy_name(config.sampling.strategy)
    known: dict[Question, Prediction] = {}

    def fetch(ids: Sequence[int]) -> list[Question]:
        with campaign.ledger.read() as db:
            return list(pool.fetch(db, ids).values())

    def remembering(questions: Sequence[Question]) -> list[Prediction]:
        assert predict
        predictions = predict(questions)
        if config.labels.asks_people:  # They become the suggestions.
            known.update(zip(questions, predictions, strict=True))
        return predictions

    for after in dict.fromkeys([_newest_first(state), 0]):
        with campaign.ledger.read() as db:
            ids, passages = pool.free(db, after)
        picks = select(
            Pool(ids, passages, Counter(ask.passage for ask in state.asks if not ask.held), fetch),
            decide(state).batch,
            strategy=strategy,
            seed=short_hash(config.seed, len(state.asks)) % 2**32,
            predict=remembering if predict else None,
            competence=state.points[-1].f1 if predict else None,
            per_context=config.sampling.per_context,
            max_contexts=config.sampling.max_contexts,
            candidates=config.sampling.candidates,
        )
        if picks:
            break
    else:
        with campaign.ledger.write() as db:
            facts.put(db, "exhausted", state.sampling_key)
        return None

    questions = fetch([pick.key for pick in picks])
    if predict and config.labels.asks_people and (unseen := [q for q in questions if q not in known]):
        remembering(unseen)
    informed = predict is not None and strategy not in ("random", "context")
    requests = [
        Request(pick.key, pick.score if informed else None, suggestions=known[q].spans if q in known else ())
        for pick, q in zip(picks, questions, strict=True)
    ]
    details = {"strategy": strategy if predict else "random", "seconds": time.monotonic() - began}
    return _open(campaign, state, "train", requests, details, {"rest": None})


def _newest_first(state: State) -> int:
    """While the questions that reopened the campaign still gain from labels, batches come from them alone."""
    verdicts = decide(state).verdicts
    for batch in reversed(state.batches):
        own = verdicts.get(batch.details.get("set", ""))
        if own and own.watched and own.saturated_at is None:
            return int(batch.details["after"])
    return 0


def _open(
    campaign: Campaign,
    state: State,
    role: Role,
    requests: list[Request],
    details: dict[str, Any],
    new_facts: dict[str, Any] | None = None,
) -> int:
    rng = np.random.default_rng(len(state.asks))
    for i in rng.permutation(len(requests))[: budget.overlapping(campaign.config, len(requests))]:
        requests[i] = replace(requests[i], wanted=2)
    with campaign.ledger.write() as db:
        batch_id = batches.open_batch(db, role, state.next_number, requests, details)
        for name, value in (new_facts or {}).items():
            facts.put(db, name, value)
        if role != "train":
            hold_test_data(db, campaign.config.holdout.by == "context")
    return batch_id
