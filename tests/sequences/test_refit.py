"""Default batches, the first forecast, and the model that also learns from the test labels."""

import json
import shutil
from pathlib import Path

import pytest
from sequences import stand_in
from sequences.steps import exported, run, save
from sequences.texts import on_passages

from spanloop import Campaign
from spanloop.campaign.verdicts import verdict
from spanloop.core.prediction import Prediction, Span

PASSAGES = range(0, 400, 2)


def knows_all(reader, question):
    passage, cue = question.context.split(), question.question.split()[-1].strip("?")
    return Prediction((Span(passage[passage.index(cue) + 1], 0, 0.5),), 1.0, len(passage))


@pytest.fixture
def project(quick, monkeypatch):
    monkeypatch.setattr(stand_in.StandInReader, "answer", knows_all)
    save(quick, "pool", on_passages(PASSAGES))
    return quick.set(test=None, sampling={"strategy": "random"}, stop={"max_labels": 30})


def learned(status):
    return {context for _, context in json.loads(Path(status.champion.path, "weights.json").read_text())[1]}


def bought_test_passages(project):
    with project.open() as campaign, campaign.ledger.read() as db:
        return {example.context for example in campaign.state().curve.sets["test"].examples(db)}


def test_a_stopped_campaign_serves_a_model_of_all_its_labels_and_can_go_on(project):
    status = run(project, rounds=1)
    assert not status.champion.refitted
    status = run(project, rounds=1)
    assert (status.state, status.champion.round, status.champion.refitted) == ("stopped", 2, True)
    assert "twin" in status.champion.sentence and status.champion.f1 == status.rounds[-1].f1["test"]
    assert bought_test_passages(project) <= learned(status)
    assert len(learned(status)) > 20
    assert [row.labels for row in status.rounds] == [10, 20]
    assert run(project).champion.path == status.champion.path

    status = run(project.set(stop={"max_labels": 50}), rounds=1)
    assert (status.champion.round, status.champion.refitted) == (3, False)
    assert not bought_test_passages(project) & learned(status)
    assert run(project).champion.refitted


@pytest.mark.parametrize("settings", [{"champion": {"refit": False}}, {"test": "test.jsonl"}])
def test_there_is_no_refit_when_it_is_off_or_the_test_set_is_a_file(project, settings):
    save(project, "test", on_passages([900]))
    status = run(project.set(**settings))
    assert (status.state, status.champion.refitted) == ("stopped", False)


def test_a_pin_serves_the_round_itself(project):
    run(project)
    project.ok("promote", "--round", 2)
    assert not run(project).champion.refitted
    assert "training it again" not in project.ok("promote", "--auto")
    assert Campaign(project.file).status().champion.refitted


def test_a_refit_never_learns_from_an_unseen_set_even_one_that_comes_later(project):
    run(project)
    shared = sorted(bought_test_passages(project))[0]
    save(project, "other", [row for row in on_passages(PASSAGES) if row.context == shared])
    assert not run(project.set(unseen={"other": "other.jsonl"}), rounds=0).champion.refitted
    status = run(project)
    assert status.champion.refitted and bought_test_passages(project) - learned(status) == {shared}

    save(project, "far", on_passages([900]))
    assert run(project.set(unseen={"far": "far.jsonl"})).champion.path == status.champion.path


def test_forgetting_a_test_question_deletes_the_refit_that_learned_it(project):
    before = run(project)
    shared = sorted(bought_test_passages(project))[0]
    for row in on_passages(PASSAGES):
        if row.context == shared:
            project.ok("forget", f"p{row.passage}-{row.asks}")
    assert not Path(before.champion.path).exists()
    assert not Campaign(project.file).status().champion.refitted
    status = run(project)
    assert status.champion.refitted and shared not in learned(status)


def test_a_lost_refit_is_trained_again(project):
    status = run(project)
    before = learned(status)
    shutil.rmtree(status.champion.path)
    Campaign(project.file).champion()
    assert learned(status) == before


@pytest.mark.parametrize(("memorises", "why"), [(False, "that it was trained on"), (True, "agree")])
def test_a_refit_that_has_gone_wrong_is_not_served_nor_tried_again(project, monkeypatch, memorises, why):
    def breaks(reader, question):
        seen = memorises and [question.question, question.context] in reader.learned
        if len(reader.learned) < 30 or seen:
            return knows_all(reader, question)
        return Prediction((Span("nonsense", 0, 0.5),), 1.0, 30)

    monkeypatch.setattr(stand_in.StandInReader, "answer", breaks)
    status = run(project)
    assert (status.state, status.champion.refitted) == ("stopped", False)
    assert "not served" in status.champion.sentence and why in status.champion.sentence
    assert len(project.state().curve.refits) == 1 and not list(project.folder.glob("workspace/**/*-refit-*"))


def test_default_batches_fit_the_budget_and_the_first_gives_a_forecast(project, monkeypatch):
    monkeypatch.setattr("spanloop.campaign.decision.verdict", verdict)
    save(project, "pool", on_passages(range(0, 1200, 2)))
    project.set(sampling={"batch": None}, stop={"max_labels": 300, "min_gain": 50})
    status = run(project, rounds=1)
    assert status.state == "ready" and "should add" in status.reason  # No stop rule acts on parts alone.
    parts = [set(part.round.label_ids) for part in project.state().curve.parts]
    assert list(map(len, parts)) == [4, 9, 19] and parts[0] < parts[1] < parts[2]

    status = run(project.set(stop={"min_gain": None, "saturation": False}))
    assert [row.labels for row in status.rounds] == [39, 59, 89, 133, 200]
    assert (status.labels_bought, len(project.state().curve.parts)) == (300, 3)


def test_a_retracted_test_label_leaves_the_served_model(project):
    run(project)
    row = next(row for row in exported(project) if row["split"] == "test")
    project.ok("retract", row["id"])
    assert not Campaign(project.file).status().champion.refitted
    status = run(project)
    weights = json.loads(Path(status.champion.path, "weights.json").read_text())[1]
    assert status.champion.refitted and [row["question"], row["context"]] not in weights
