"""When a campaign stops, train its champion once more with the test labels that it bought."""

import time
from dataclasses import replace
from statistics import fmean

from spanloop.campaign import OpenCampaign
from spanloop.campaign.champion import shown_worse
from spanloop.campaign.curve import Point
from spanloop.campaign.next_step import Step, next_step, refit_fingerprints, refit_training_labels
from spanloop.campaign.state import State
from spanloop.core.evaluation import question_scores
from spanloop.core.example import TEST, Example, Question
from spanloop.core.label import Label
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.learner.split import draw_questions
from spanloop.ledger import pool, rounds
from spanloop.ledger.rounds import Round
from spanloop.steps import models
from spanloop.steps.held_out import overlapping_file_sets
from spanloop.steps.models import answer_set, open_relative, reader_of, title, train_round
from spanloop.steps.promote import delete_spare_models

SAMPLE = 60  # Unlabelled questions, on which the two models' answers are compared.
# Two models agree with each other more than with the labels. A refit must, by this share of its twin's F1.
AGREEMENT = 0.7
SLACK = 1  # Points by which it may trail its twin on the test set, which it has now been trained on.


def refit(campaign: OpenCampaign) -> None:
    """Train the refit if one is due, and check it against its twin. It is served only if it passes."""
    state, began = campaign.state(), time.monotonic()
    twin = state.curve.champion_point
    if next_step(state) is not Step.REFIT or twin is None:
        return
    added, fingerprints = _test_labels(campaign, state), refit_fingerprints(state)
    golds = [*refit_training_labels(state), *added]
    label_ids = [label.id for gold in golds for label in gold]
    last = state.curve.refit
    if last and last.basis == rounds.basis(label_ids):  # The sets have changed, but not what it may learn.
        with campaign.ledger.write() as db:
            rounds.save_fingerprints(db, last.id, fingerprints)
        return

    with campaign.ledger.read() as db:
        sample = list(pool.fetch(db, draw_questions(pool.free(db)[0], SAMPLE)).values())
    of_twin = _answered(campaign, twin.round, sample)
    new = open_relative(campaign, twin.round, "refit", label_ids, len(golds), fingerprints)
    log = train_round(campaign, new).log
    fault = _fault(campaign, state, twin, new, of_twin)
    done = f"Round {new.number} was trained again with {counted(len(added), 'test label')}"
    reason = (
        f"{done}, but that model is not served: {fault}." if fault else f"{done}, and that model is served."
    )
    with campaign.ledger.write() as db:
        rounds.save_training(db, new.id, replace(log, passed=fault is None))
        rounds.save_promotion(db, new.id, reason)
        rounds.add_seconds(db, new.id, time.monotonic() - began)
    delete_spare_models(campaign)
    say(reason)


def _test_labels(campaign: OpenCampaign, state: State) -> list[tuple[Label, ...]]:
    """Collect the bought test labels by question, without those that overlap a set from a file."""
    bought = {i: gold for one in state.curve.sets.values() for i, gold in (one.gold or {}).items() if gold}
    with campaign.ledger.read() as db:
        overlapping = overlapping_file_sets(db, state)
    return [tuple(bought[i]) for i in sorted(bought.keys() - overlapping)]


def _answered(campaign: OpenCampaign, round_: Round, questions: list[Question]) -> list[Example]:
    """Label questions with a model's answers."""
    predictions = models.answer(
        reader_of(campaign, round_), questions, f"{title(round_)}: answering a sample"
    )
    return [one.as_label(question) for question, one in zip(questions, predictions, strict=True)]


def _fault(
    campaign: OpenCampaign, state: State, twin: Point, new: Round, of_twin: list[Example]
) -> str | None:
    """Say how a refit fails the check against its twin. None: it passes."""
    for name, before in twin.scores.items():
        test_set = state.curve.sets[name]
        if name != TEST and not test_set.is_from_files:
            continue
        now, _ = answer_set(campaign, new, test_set)
        if test_set.is_from_files and shown_worse(now, before):
            return f"it scores {now.f1:.1f} F1 on {name}, and its twin {before.f1:.1f}"
        if not test_set.is_from_files and now.f1 < before.f1 - SLACK:
            return f"it scores {now.f1:.1f} F1 on labels that it was trained on, and its twin {before.f1:.1f}"
    if of_twin:
        of_new = _answered(campaign, new, [example.without_answers() for example in of_twin])
        texts = ["".join(example.gold_texts) for example in of_new]
        agreement = fmean(question_scores(of_twin, texts, campaign.config.language)[:, 1])
        if agreement < AGREEMENT * twin.f1:
            return f"its answers agree with its twin's at only {agreement:.1f} F1"
    return None
