"""`spanloop distil`, with a tiny BERT as teacher and as student."""

import json
import shutil

import pytest
from campaigns import POOL, TEST
from mlflow import MlflowClient

from spanloop import load_model
from spanloop.campaign import checkpoints
from spanloop.learner import student
from spanloop.ledger import pool


@pytest.fixture
def taught(monkeypatch):
    """The examples of each student's training."""
    calls, fit = [], student.fit
    monkeypatch.setattr(
        student, "fit", lambda spec, examples, **rest: calls.append(examples) or fit(spec, examples, **rest)
    )
    return calls


def test_a_student_is_scored_registered_and_packaged(tracked_project, tiny_model, taught):
    project = tracked_project.set(model={"epochs": 30, "learning_rate": 2e-3}, sampling={"batch": 20})
    assert "has not started" in project.refused("distil")
    project.ok("run")
    assert "spanloop distil" in project.refused("package", project.folder / "small", "--student")
    assert "its teacher, round 1" in project.ok("distil", "--to", tiny_model)
    status = project.status()
    assert (status["state"], len(status["rounds"])) == ("stopped", 1)
    assert status["student"]["questions"] == status["pool"]
    assert status["student"]["teacher_f1"] == status["champion"]["f1"]

    client = MlflowClient(f"sqlite:///{project.folder / 'workspace/mlflow.db'}")
    versions = [client.get_model_version_by_alias("spanloop", alias) for alias in ("champion", "student")]
    assert all(client.list_artifacts(version.run_id) for version in versions)
    assert client.get_run(versions[1].run_id).data.metrics["f1/test"] == status["student"]["f1"]

    assert "the student of round 1" in project.ok("package", project.folder / "small", "--student")
    assert json.loads((project.folder / "small/spanloop.json").read_text())["student"]
    assert (
        load_model(project.folder / "small").answer(TEST[0].question, TEST[0].context).text in TEST[0].context
    )

    project.ok("distil", "--to", tiny_model)
    assert len(taught) == 1
    shutil.rmtree(status["student"]["path"])
    assert "spanloop distil" in project.refused("package", project.folder / "small", "--student")

    with project.open() as campaign, campaign.ledger.read() as db:
        unasked = next(iter(pool.fetch(db, pool.free(db)[0][:1]).values()))
    project.ok("forget", unasked.id)
    assert project.status()["student"] is None and project.status()["champion"]
    assert list(client.get_registered_model("spanloop").aliases) == ["champion"]


def test_a_campaign_that_stops_distils_without_any_test_passage(project, tiny_model, tiny_reader, taught):
    project.set(test=None, holdout={"size": 15}, stop={"max_labels": 25})
    project.set(distil={"model": str(tiny_model), "questions": 60}).ok("run")
    status = project.status()
    assert (status["state"], status["student"]["questions"]) == ("stopped", 60)
    with project.open() as campaign, campaign.ledger.read() as db:
        state = campaign.state()
        tested = {example.context for example in state.curve.sets["test"].examples(db)}
    assert tested.isdisjoint(example.context for example in taught[0])
    assert (
        len([example for example in taught[0] if example.context in {e.context for e in POOL}]) >= 60 + 2 * 10
    )
    project.ok("run")
    assert len(taught) == 1

    refit = checkpoints.folder(state.config, state.curve.refits[-1])
    assert "learned from the test labels" in project.refused("distil", "--from", refit)
    assert "cannot teach" in project.refused("distil", "--from", tiny_model)
    assert project.status()["fault"] is None
    assert f"its teacher, {tiny_reader}" in project.ok("distil", "--from", tiny_reader)
    project.ok("run")
    assert len(taught) == 2  # The one that was asked for stays.

    project.set(stop={"max_labels": 35}).ok("run")
    assert len(taught) == 3 and project.status()["student"]["teacher"].startswith("round")
