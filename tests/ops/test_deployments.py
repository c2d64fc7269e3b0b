"""Schedules, events and workers, on real Prefect servers."""

import re
import signal
import socket
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
from campaigns import POOL, TEST
from ops.processes import Program, answers, free_port, prefect_rows, wait_for

from spanloop.data import read_examples
from spanloop.ledger.lock import campaign_lock

DEPLOYMENTS = Path(__file__).parents[2] / "deployments" / "prefect.yaml"
OFTEN = "* * * * * */5"
# They stand in every passage, in every question, and in the environment.
PASSAGE, QUESTION, SECRET = "zqpassagezq", "zqquestionzq", "zqsecretzq"
SECRETS = dict.fromkeys(["LABEL_STUDIO_API_KEY", "MLFLOW_TRACKING_PASSWORD", "HF_TOKEN"], SECRET)
BROKEN_STRATEGY = "def score(candidates):\n    raise ValueError(candidates.questions[0])\n"


class Api:
    def __init__(self, url, auth=None):
        self.url, self._auth = url, auth

    def __call__(self, path, body=None, method="POST"):
        def ask():
            reply = httpx.request(method, f"{self.url}/{path}", json=body or {}, auth=self._auth, timeout=60)
            return reply.status_code != 503 and reply  # Its SQLite file is busy.

        reply = wait_for(ask)
        return reply.raise_for_status().content and reply.json()

    def runs(self, *types):
        return self("flow_runs/filter", {"flow_runs": {"state": {"type": {"any_": types}}}})

    def events(self):
        found = self("events/filter", {"filter": {"event": {"prefix": ["spanloop."]}, "order": "ASC"}})
        return [event["event"] for event in found["events"]]

    def deployment(self, name):
        return next(own for own in self("deployments/filter") if own["name"] == name)

    def stop_cron(self, name):
        deployment = self.deployment(name)
        path = f"deployments/{deployment['id']}/schedules/{deployment['schedules'][0]['id']}"

        def stopped():  # The scheduler may be adding runs at this moment. Each change removes them.
            self(path, {"active": False}, "PATCH")
            time.sleep(1)
            return not self.runs("SCHEDULED", "PENDING", "RUNNING")

        wait_for(stopped)

    def run(self, name, **parameters):
        run = self(f"deployments/{self.deployment(name)['id']}/create_flow_run", {"parameters": parameters})
        path = f"flow_runs/{run['id']}"
        wait_for(lambda: self(path, method="GET")["state_type"] not in ("SCHEDULED", "PENDING", "RUNNING"))
        return self(path, method="GET")["state"]


def marked(examples):
    return [
        replace(e, question=f"{e.question} {QUESTION}", context=f"{e.context} {PASSAGE}") for e in examples
    ]


def label_the_batch(project):
    project.ok("export", project.folder / "batch.jsonl", "--pending")
    asked = {example.id for example in read_examples(project.folder / "batch.jsonl")}
    project.ok("import", project.write("answers.jsonl", [e for e in marked(POOL) if e.id in asked]))


def leaks(*places):
    files = [file for place in places for file in [place, *place.rglob("*")] if file.is_file()]
    assert len(files) >= len(places)
    return [
        (file, word)
        for file in files
        for word in (PASSAGE, QUESTION, SECRET)
        if word.encode() in file.read_bytes()
    ]


@pytest.fixture
def queue(new_project):
    project = new_project(labels={"source": "queue"})
    project.write("pool.jsonl", marked(POOL))
    project.write("test.jsonl", marked(TEST))
    return project


@pytest.mark.servers
def test_a_worker_advances_a_campaign_by_cron_and_by_event_and_leaks_nothing(queue, tmp_path, monkeypatch):
    port, logs, home = free_port(), tmp_path / "logs", tmp_path / "prefect"
    logs.mkdir()
    api = Api(f"http://127.0.0.1:{port}/api")
    (tmp_path / "broken.py").write_text(BROKEN_STRATEGY)
    env = {"PREFECT_HOME": str(home), "PREFECT_API_URL": api.url, "PYTHONPATH": str(tmp_path), **SECRETS}
    with ExitStack() as stack:

        def prefect(*arguments, **more):
            log = logs / f"{arguments[0]}.log"
            return stack.enter_context(Program(log, "prefect", *arguments, **env, **more))

        server = prefect("server", "start", "--host", "127.0.0.1", "--port", port, "--no-ui")
        server.until(lambda: answers(f"{api.url}/health"))
        pool = ("--pool", "gpu", "--type", "process", "--install-policy", "never")
        worker = prefect("worker", "start", *pool, PREFECT_WORKER_QUERY_SECONDS="1")
        worker.until(lambda: api("work_pools/filter"))
        variables = {"CAMPAIGN": "notes", "CONFIG": str(queue.file), "CRON": OFTEN, "WORK_POOL": "gpu"}
        variables = {f"SPANLOOP_{name}": value for name, value in variables.items()}
        deploy = prefect("--no-prompt", "deploy", "--prefect-file", DEPLOYMENTS, "--all", **variables)
        assert deploy.wait() == 0, deploy.output

        worker.until(lambda: len(api.runs("COMPLETED")) >= 2)
        api.stop_cron("notes")
        assert queue.status()["pending"] == 10
        assert "concurrency limit" in api.runs("CANCELLED")[0]["state"]["message"]
        verdicts = api("artifacts/filter")
        assert len(verdicts) == len(api.runs("COMPLETED"))
        assert "0 of 10 questions" in verdicts[0]["data"]

        monkeypatch.setenv("PREFECT_API_URL", api.url)
        monkeypatch.delenv("PREFECT_API_AUTH_STRING", raising=False)
        label_the_batch(queue)
        worker.until(lambda: len(api.runs("COMPLETED")) > len(verdicts))
        assert [row["labels"] for row in queue.status()["rounds"]] == [10]
        worker.until(lambda: len(api.events()) >= 4)
        names = ["batch.ready", "batch.labelled", "model.promoted", "batch.ready"]
        assert api.events() == [f"spanloop.{name}" for name in names]

        with queue.open() as campaign, campaign_lock(campaign.ledger):
            assert api.run("notes")["name"] == "Skipped"

        queue.set(sampling={"strategy": "broken:score"}, labels={"source": "oracle"}, stop={"max_labels": 30})
        failed = api.run("notes")
        assert (failed["type"], "ValueError" in failed["message"]) == ("FAILED", True)
        assert PASSAGE in queue.call("status").err

        assert (
            api.run("notes-compare", strategies=["random"], seeds=1, labels=[5], reference=False)["type"]
            == "COMPLETED"
        )
    workspace = queue.folder / "workspace"
    assert leaks(workspace / "ledger.db")
    assert not leaks(home, logs, *workspace.glob("mlflow*"))


@pytest.mark.servers
def test_schedule_needs_no_set_up_and_leaves_nothing_running(queue, monkeypatch):
    for name in ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING"):
        monkeypatch.delenv(name, raising=False)
    queue.set(tracking=False)
    home, log = queue.folder / "workspace" / "prefect", queue.folder / "schedule.log"
    arguments = ("schedule", "--cron", OFTEN, "--port", 0)
    with Program(log, "spanloop", *arguments, PREFECT_RUNNER_POLL_FREQUENCY="1", **SECRETS) as schedule:
        address = schedule.until(lambda: re.search(r"http://127.0.0.1:\d+", schedule.output))[0]
        api = Api(f"{address}/api", tuple((home / "password").read_text().strip().split(":")))
        assert httpx.post(f"{api.url}/deployments/filter").status_code == 401
        assert "<html" in httpx.get(address, follow_redirects=True).text

        schedule.until(lambda: api.runs("COMPLETED"))
        api.stop_cron("notes")
        queue.set(model={"epochs": 1_000_000})
        label_the_batch(queue)
        schedule.until(lambda: queue.state().curve.latest)  # The event has started a run, which trains.
        schedule.send(signal.SIGTERM)
        assert schedule.wait() == 0, schedule.output
        wait_for(lambda: not schedule.session(), schedule.session)
    assert "Traceback" not in schedule.output
    assert queue.state().facts.prefect_api is None
    assert not prefect_rows(queue, "SELECT id FROM flow_run WHERE state_type IN ('PENDING', 'RUNNING')")
    assert not leaks(home, log)


@pytest.mark.parametrize("cron", ["", "daily", "61 * * * *", "* * * *", "0 0 30 2 *", "* * * * * * *"])
def test_schedule_refuses_a_bad_cron_expression_before_it_starts_anything(unstarted, cron):
    assert "is no schedule" in unstarted.refused("schedule", "--cron", cron)
    assert not (unstarted.folder / "workspace").exists()


def test_schedule_names_a_port_that_is_taken(unstarted, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in unstarted.refused("schedule", "--cron", "@daily", "--port", port)
