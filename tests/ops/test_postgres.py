"""What only a PostgreSQL ledger can get wrong, and a worker that has nothing but the servers."""

import shutil
import signal
from dataclasses import replace

import pytest
from campaigns import POOL
from ops.processes import Program, Run, answers, finish, free_port, freeze, is_frozen, outcome, rows
from sqlalchemy import make_url, text

from spanloop.ledger import facts, pool
from spanloop.ledger.facts import Facts
from spanloop.steps.prepare import take_in

CUT = "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database()"


def test_any_character_comes_back_from_the_ledger(unstarted):
    odd = "a\0b \uffff0 \uffff1\uffff \\u0000 \U0001f9ea"
    example = replace(POOL[0], id=odd, question=f"{odd}?", context=f"{POOL[0].context} {odd}")
    unstarted.write("pool.jsonl", [example])
    with unstarted.open() as campaign:
        take_in(campaign)
        with campaign.ledger.write() as db:
            facts.update(db, Facts(fault=odd))
            assert list(pool.fetch(db, [pool.find(db, odd)]).values()) == [example.without_answers()]
            assert facts.read(db).fault == odd


@pytest.mark.servers
def test_a_refused_password_is_not_shown(unstarted, postgres):
    url = make_url(postgres).set(password="zqsecretzq").render_as_string(hide_password=False)
    result = unstarted.set(ledger=url).call("status")
    assert (result.code, "password authentication failed" in result.err) == (1, True)
    assert "zqsecretzq" not in result.err


@pytest.mark.servers
def test_a_run_that_has_lost_its_lock_commits_nothing_more(new_project, postgres):
    project = new_project(tracking=False)
    with Run(project, after="spanloop.learner.fit.train", then=freeze) as run:
        run.until(lambda: is_frozen(run))
        assert "already in progress" in finish(project)
        with project.open() as campaign, campaign.ledger.read() as db:
            db.execute(text(f"{CUT} AND pid <> pg_backend_pid()"))
        run.send(signal.SIGCONT)
        assert run.wait() == 1
    assert "the campaign's lock was lost" in run.output
    assert project.state().curve.latest.training is None
    finish(project)
    assert project.status()["labels_bought"] == 20


@pytest.mark.servers
def test_a_worker_on_an_empty_disk_continues_a_campaign(new_project, postgres, tmp_path):
    port, store = free_port(), tmp_path / "mlflow.db"
    uri = f"http://127.0.0.1:{port}"
    arguments = ("--backend-store-uri", f"sqlite:///{store}", "--host", "127.0.0.1", "--port", port)
    quiet = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with Program(tmp_path / "mlflow.log", "mlflow", "server", *arguments, "--workers", 1, **quiet) as server:
        calm = new_project("calm", ledger="sqlite:///ledger.db", tracking=False)
        finish(calm)
        server.until(lambda: answers(f"{uri}/health"))

        first = new_project("first", tracking={"uri": uri})
        finish(first, "--rounds", "1")
        shutil.rmtree(first.folder)
        second = new_project("second", tracking={"uri": uri})
        finish(second)
    assert outcome(second) == outcome(calm)
    points = "SELECT count(*), sum(step) FROM metrics WHERE key = 'f1/test' GROUP BY run_uuid ORDER BY 2"
    assert rows(store, points) == [(1, 10), (1, 20), (2, 30)]  # A run for each round, and the campaign's.
    assert rows(store, "SELECT alias FROM registered_model_aliases") == [("champion",)]
    assert not list(second.folder.glob("workspace/*.db"))
