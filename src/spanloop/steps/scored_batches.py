"""Open the batches that models are scored on: the test set, and probes of new data."""

from dataclasses import replace

import numpy as np

from spanloop.campaign import OpenCampaign
from spanloop.campaign.holdout import holdout_asked
from spanloop.campaign.state import State
from spanloop.core.errors import InputError
from spanloop.core.example import TEST
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.learner.documents import FEWEST, Documents
from spanloop.learner.split import draw_holdout, draw_probe, draw_questions
from spanloop.ledger import pool
from spanloop.ledger.batches import Ask, HoldoutDetails, ProbeDetails, Request, of_kind
from spanloop.ledger.facts import Facts
from spanloop.steps.batches import open_batch, questions_together

F1_SPREAD = 42  # The standard deviation of single questions' F1, for a model that scores 50 to 75.


def open_test_batch(campaign: OpenCampaign, state: State, size: int) -> int:
    holdout, asks, test_set = campaign.config.holdout, state.labels.asks, state.curve.sets.get(TEST)
    with campaign.ledger.read() as db:
        ids, passages = pool.free(db, of_people=campaign.config.labels.asks_people)
        documents = Documents(pool.documents(db, holdout.column))
    earlier = of_kind(state.labels.batches, HoldoutDetails)
    if earlier and test_set and holdout.by == "auto":  # A test set grows as it began.
        by_document = earlier[0].details.by_document
    else:
        by_document = documents.are_held_out(holdout, ids, passages)
    documents = documents if by_document else Documents(())
    groups, unit = documents.groups(ids, passages), "document" if by_document else "context"
    # An earlier test set whose labels are all gone takes no share of the contexts.
    held = _groups_of([ask for ask in asks if ask.held and test_set], documents)
    # A passage with a machine label is as good as asked: holding it out would void the rounds that had it.
    taught = [ref.id for round_ in state.curve.rounds for ref in round_.learned_machine_labels]
    learned = _groups_of(asks, documents) | set(groups[np.isin(ids, taught)].tolist())
    together = questions_together(campaign, ids)
    chosen = draw_holdout(holdout.unit, ids, groups, size, learned, held, together)
    if test_set and len(chosen) < size and holdout.unit != "question":
        chosen += draw_questions(_beside_test_questions(campaign, state, documents), size - len(chosen))
    if chosen and not state.labels.training and state.budget.affordable(len(chosen) + 1) <= len(chosen):
        or_overlap = " or labels.overlap" if campaign.config.labels.overlap else ""
        raise InputError(
            f"The test set would take all of the budget, and no model could be trained. "
            f"Raise stop.{state.budget.room.limit}, or lower holdout.size{or_overlap}."
        )
    if chosen:
        price = state.budget.quote(len(chosen))
        error = 1.96 * F1_SPREAD / (len(chosen) + (test_set.size if test_set else 0)) ** 0.5
        of = (
            f" of {counted(len(set(groups[np.isin(ids, chosen)])), unit)}"
            if by_document and not test_set
            else ""
        )
        say(
            f"The test set is labelled first: {counted(len(chosen), 'question')}{of} ({price}). "
            f"It will measure F1 to about ± {error:.0f} points."
        )
    elif test_set:
        say(f"The test set cannot grow: it may take at most a fifth of the {unit}s.")
    else:
        smaller = "context" if by_document else "question"
        raise InputError(
            f"No test set can be held out of this pool: it needs unasked questions on at least five {unit}s. "
            f"Give a labelled `test` file, or set `holdout: {{by: {smaller}}}`."
        )
    details = HoldoutDetails(size + holdout_asked(state.labels) if test_set else size, by_document)
    return open_batch(campaign, state, [Request(i) for i in chosen], details, Facts())


def open_probe(campaign: OpenCampaign, state: State, size: int) -> int:
    holdout, arrivals = campaign.config.holdout, state.facts.rest
    assert arrivals
    with campaign.ledger.read() as db:
        ids, passages = pool.free(db, after=arrivals.examined)
        documents = Documents(pool.documents(db, holdout.column))
    groups = documents.groups(ids, passages)
    unknown = ~np.isin(groups, list(_groups_of(state.labels.asks, documents)))
    # A probe takes whole documents only where enough are new. Else it would take most of the new questions.
    by_document = (holdout.by == "auto" or holdout.names_documents) and bool((groups != passages).any())
    by_document = by_document and bool(unknown.sum() >= size) and len(np.unique(groups[unknown])) >= FEWEST
    if not by_document:
        groups, unknown = passages, ~np.isin(passages, [ask.passage for ask in state.labels.asks])
    known_passages = bool(unknown.sum() < size)
    if known_passages or holdout.unit == "question":
        chosen = draw_questions(ids, size)
    else:
        chosen = draw_probe(ids[unknown], groups[unknown], size)
    say(
        f"The pool has {counted(len(ids), 'new question')}. Checking the champion on {len(chosen):,} of them "
        f"({state.budget.quote(len(chosen))})."
    )
    details = ProbeDetails(
        set=f"new-{len(state.labels.probes) + 1}",
        after=arrivals.examined,
        labels=len(state.labels.training),
        known_passages=known_passages,
        by_document=by_document,
    )
    examined = Facts(rest=replace(arrivals, examined=int(ids.max())))
    return open_batch(campaign, state, [Request(i) for i in chosen], details, examined)


def _beside_test_questions(campaign: OpenCampaign, state: State, documents: Documents) -> np.ndarray:
    """Find the unasked questions that the test set has taken out of the pool already."""
    test_batches = {batch.id for batch in state.labels.batches if batch.role == "test"}
    tested = _groups_of([ask for ask in state.labels.asks if ask.batch_id in test_batches], documents)
    with campaign.ledger.read() as db:
        ids, passages = pool.left_out(db, campaign.config.labels.asks_people)
    return ids[np.isin(documents.groups(ids, passages), list(tested))]


def _groups_of(asks: list[Ask], documents: Documents) -> set[int]:
    ids, passages = np.array([(ask.question_id, ask.passage) for ask in asks], np.int64).reshape(-1, 2).T
    return set(documents.groups(ids, passages).tolist())
