import socket
import subprocess
import sys

import pytest
from mirrors import Mirror, add_models, free_port, mirrored, mlflow_command

from spanloop.ledger import pool
from spanloop.tracking import catch_up, client
from spanloop.tracking.store import Store


def warnings_of(project, capsys):
    capsys.readouterr()
    with project.open() as campaign:
        catch_up(campaign)
        catch_up(campaign)
    return capsys.readouterr().err.splitlines()


@pytest.mark.parametrize("listens", [False, True], ids=["refuses", "hangs"])
def test_a_server_that_is_down_gets_one_line_without_its_password(copy, capsys, monkeypatch, listens):
    monkeypatch.setattr(client, "ANSWER_SECONDS", 0.1)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listens:
            dead.listen()
        place = f"127.0.0.1:{dead.getsockname()[1]}"
        lines = warnings_of(copy.set(tracking={"uri": f"http://ann:hunter2@{place}"}), capsys)
    assert lines == [f"Cannot update MLflow at http://{place}: it does not answer. A later run fills it in."]


def test_a_damaged_store_fails_no_round(copy, capsys):
    (copy.folder / "workspace" / "mlflow.db").write_text("no database " * 100)
    (line,) = warnings_of(copy, capsys)
    assert "mlflow.db: file is not a database" in line


def test_an_error_is_shown_without_secrets(monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_TOKEN", "t0ken")
    store = Store("https://ann:hunter2@mlflow.example", "notes")
    cause = store.cause(ValueError(f"{store.uri}/api refused t0ken and hunter2\nmore"))
    assert cause == "https://mlflow.example/api refused *** and ***"


def test_the_campaign_file_comes_before_the_environment(unstarted, monkeypatch):
    assert Store.of(unstarted.state().config).file == unstarted.folder / "workspace" / "mlflow.db"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "http://mlflow.example/")
    assert Store.of(unstarted.state().config).uri == "http://mlflow.example"
    unstarted.set(tracking={"uri": "sqlite:///team.db"})
    assert Store.of(unstarted.state().config).file == unstarted.folder / "team.db"


@pytest.mark.servers
def test_a_server_is_filled_in_after_an_outage(copy, capsys):
    port = free_port()
    copy.set(tracking={"uri": f"http://127.0.0.1:{port}"})
    assert len(warnings_of(copy, capsys)) == 1
    with mlflow_command(
        "server", "--backend-store-uri", "sqlite:///server.db", port=port, folder=copy.folder
    ) as url:
        assert warnings_of(copy, capsys) == []
        mirror = Mirror(copy)
        mirror.assert_matches(copy)
        assert f"{url}/#/experiments/1/runs/{mirror.parent.info.run_id}/model-metrics" in copy.ok("ui")

        mirror.client.delete_run(mirror.parent.info.run_id)
        mirrored(copy).assert_matches(copy)
        mirror.client.delete_registered_model_alias("notes", "champion")
        mirrored(copy).assert_matches(copy)

        # A server keeps older weights, to roll back to, unless they learned what is to be forgotten.
        mirrored(add_models(copy, 70)).assert_matches(copy)
        assert len(list(copy.folder.glob("mlartifacts/**/model.safetensors"))) == 2
        with copy.open() as campaign, campaign.ledger.read() as db:
            (newest,) = pool.fetch(db, [campaign.state().labels.history[-1].question_id]).values()
        assert copy.call("forget", newest.id).err == ""
        assert [version.tags["round"] for version in mirror.versions()] == ["3"]
        assert len(list(copy.folder.glob("mlartifacts/**/model.safetensors"))) == 1


@pytest.mark.servers
def test_two_campaigns_set_up_one_store_at_once_after_a_kill(unstarted):
    workspace = unstarted.folder / "workspace"
    workspace.mkdir()
    (workspace / "mlflow.db.draft").write_text("what a killed process left")
    script = f"""
from spanloop.config import load_config
from spanloop.tracking.client import connected
with connected(load_config({str(unstarted.file)!r})) as (_, experiment_id):
    print(experiment_id)
"""
    both = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) for _ in "ab"]
    assert [process.communicate()[0] for process in both] == ["1\n", "1\n"]
