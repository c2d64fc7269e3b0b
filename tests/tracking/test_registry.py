import json
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlparse

import httpx
import pytest
from campaigns import POOL, TEST, Project
from mirrors import Mirror, add_models, free_port, invent_weights, mirrored, mlflow_command
from mlflow import MlflowClient, MlflowException

from spanloop.ledger import facts, pool
from spanloop.ledger.facts import Facts


def stored_weights(project):
    return [path.read_bytes() for path in project.folder.glob("workspace/mlflow.files/**/model.safetensors")]


def champion_weights(project):
    return (Path(project.status()["champion"]["path"]) / "model.safetensors").read_bytes()


def test_only_the_champions_weights_stay_on_disk(copy):
    earlier = copy.state().facts.champion
    mirror = mirrored(add_models(copy, 70))
    old, new = mirror.versions()
    assert (old.tags["labels"], new.tags["labels"], new.tags["model.epochs"]) == ("30", "40", "1.0")
    assert "removed" in old.description and "removed" not in new.description
    assert stored_weights(copy) == [champion_weights(copy)]

    with copy.open() as campaign, campaign.ledger.write() as db:
        facts.update(db, Facts(champion=earlier))  # As a corrected test label can decide.
    mirror = mirrored(copy)
    assert (mirror.champion.version, len(mirror.versions())) == (old.version, 2)
    assert "removed" not in mirror.champion.description
    assert stored_weights(copy) == [champion_weights(copy)]


def test_the_alias_follows_a_roll_back(copy):
    earlier = mirrored(copy).champion.version
    assert mirrored(add_models(copy, 70)).champion.version != earlier
    copy.ok("promote", "--round", 3)
    assert Mirror(copy).champion.version == earlier


def test_a_round_that_was_trained_again_has_one_version(copy):
    mirror = mirrored(invent_weights(copy))
    mirror.assert_matches(copy)
    assert stored_weights(copy) == [champion_weights(copy)]


def test_a_lost_checkpoint_leaves_the_version_alone(copy):
    weights = champion_weights(copy)
    shutil.rmtree(copy.folder / "workspace" / "models")
    mirrored(copy).assert_matches(copy)
    assert stored_weights(copy) == [weights]


def test_forget_removes_the_models_that_learned_the_question(copy):
    with copy.open() as campaign, campaign.ledger.read() as db:
        (question,) = pool.fetch(db, [campaign.state().labels.history[0].question_id]).values()
    copy.ok("forget", question.id)
    assert Mirror(copy).versions() == stored_weights(copy) == []
    with pytest.raises(MlflowException, match="not found"):
        _ = Mirror(copy).champion

    mirrored(add_models(copy, 70))
    assert len(mirrored(copy).versions()) == 1  # A later model is not erased in turn.


def test_a_campaign_of_the_same_name_does_not_take_the_champion_over(copy, tmp_path, capsys):
    ours = mirrored(copy)
    served = ours.champion.version
    (tmp_path / "other").mkdir()
    other = Project(tmp_path / "other", "no-model", capsys).set(name="notes", tracking={"uri": ours.uri})
    mirrored(add_models(other, 40))
    assert ours.champion.version == served
    spare = f"notes-{other.state().facts.uid[:8]}"
    assert ours.client.get_model_version_by_alias(spare, "champion").tags["labels"] == "10"
    assert spare in other.status()["warnings"][0]


@pytest.mark.servers
def test_the_served_champion_answers_as_predict_does(tracked_project, monkeypatch):
    project, marks = tracked_project, ("Zebrapassage", "Zebraquestion", "Zebrasecret")
    monkeypatch.setenv("MLFLOW_TRACKING_TOKEN", marks[2])
    for name, examples in {"pool.jsonl": POOL, "test.jsonl": TEST}.items():
        marked = [
            replace(e, context=f"{e.context} {marks[0]}", question=f"{marks[1]} {e.question}")
            for e in examples
        ]
        project.write(name, marked)
    project.ok("run")
    mirror = Mirror(project)
    mirror.assert_matches(project)
    assert {"data.pool", "data.test", "data.labels", "model.name"} <= mirror.champion.tags.keys()
    files = [path for path in project.folder.glob("workspace/mlflow*/**/*") if path.is_file()]
    held = b"".join(path.read_bytes() for path in [*files, project.folder / "workspace" / "mlflow.db"])
    assert not [mark for mark in marks if mark.lower().encode() in held.lower()]

    # With the weights nowhere, an idle run trains them again for the registry.
    for folder in ("models", "mlflow.files"):
        shutil.rmtree(project.folder / "workspace" / folder)
    assert "training it again" in project.ok("run")
    assert stored_weights(project) == [champion_weights(project)]

    long = replace(TEST[0], id="long", context="😀\r\n" + " ".join(e.context for e in POOL[::5]))
    asked = [*TEST[:6], long]
    project.ok("predict", project.write("asked.jsonl", asked, labelled=False), project.folder / "out.json")
    answers, confidences = (
        json.loads((project.folder / f"out{end}").read_text()) for end in (".json", ".confidences.json")
    )

    blocked = project.folder / "blocked"  # The model must run where spanloop is not installed.
    blocked.mkdir()
    (blocked / "spanloop.py").write_text("raise ImportError")
    serve = ["models", "serve", "-m", f"models:/{mirror.name}@champion", "--env-manager", "local"]
    environment = {"MLFLOW_TRACKING_URI": mirror.uri, "PYTHONPATH": str(blocked)}
    with mlflow_command(*serve, port=free_port(), folder=project.folder, **environment) as url:
        rows = [{"question": e.question, "context": e.context} for e in asked]
        served = httpx.post(f"{url}/invocations", json={"dataframe_records": rows}, timeout=60).json()
        empty = httpx.post(f"{url}/invocations", json={"dataframe_records": [rows[0] | {"context": " "}]})
    assert empty.status_code == 400 and "lacks its question or its context" in empty.text
    for example, row in zip(asked, served["predictions"], strict=True):
        assert row["needs_review"] is True
        assert (row["answer"], row["confidence"]) == (
            answers[example.id],
            pytest.approx(confidences[example.id], rel=1e-4),
        )
        assert example.context[row["answer_start"] :].startswith(row["answer"])
    (requirements,) = project.folder.glob("workspace/mlflow.files/**/requirements.txt")
    assert "torch==" in requirements.read_text() and "spanloop" not in requirements.read_text()


def test_another_precision_gives_the_served_model_other_thresholds(copy):
    def served(mirror):
        folder = Path(urlparse(mirror.champion.source).path)
        return json.loads((folder / "data/checkpoint/thresholds.json").read_text())["span"]

    before = served(mirrored(copy))
    mirror = mirrored(copy.set(champion={"precision": 0.3}))
    assert served(mirror) == copy.status()["champion"]["threshold"] != before
    mirror.assert_matches(copy)


def test_forgetting_a_label_that_a_part_has_learned_does_not_stop_the_registry(tracked_project):
    tracked_project.set(sampling={"batch": None}, stop={"max_labels": 100}).ok("run", "--rounds", 1)
    state = tracked_project.state()
    label = next(one for one in state.labels.history if one.id == state.curve.parts[0].round.label_ids[0])
    with tracked_project.open() as campaign, campaign.ledger.read() as db:
        name = pool.fetch(db, [label.question_id])[label.question_id].id
    assert tracked_project.call("forget", name).err == ""
    client = MlflowClient(f"sqlite:///{tracked_project.folder / 'workspace/mlflow.db'}")
    assert not client.search_model_versions()
