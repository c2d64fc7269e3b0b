"""A Ray cluster on this machine gives the picks and the curves of one process."""

import signal

import psutil
import pytest
from ops.processes import Program, Run, finish, freeze, is_frozen, outcome, prefect_rows, rows, wait_for

from spanloop.demo.sample import clinic_notes

pytestmark = pytest.mark.servers


def test_shards_give_the_same_picks_as_one_process(new_project):
    settings = {"tracking": False, "sampling": {"strategy": "entropy", "candidates": "all"}}
    alone, sharded = new_project("alone", **settings), new_project("sharded", ray={"shards": 2}, **settings)
    for project in (alone, sharded):
        project.write("pool.jsonl", clinic_notes(100, seed=0))
    finish(alone)

    with Run(sharded, after="spanloop.tasks.score_shards.score_shards", then=freeze) as run:
        run.until(lambda: is_frozen(run))
        cluster = psutil.Process(run.pid).children(recursive=True)
        listening = [c.laddr.ip for p in cluster for c in p.net_connections() if c.status == "LISTEN"]
        assert listening
        assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}
        assert not [p for p in cluster if any(part.endswith("/dashboard.py") for part in p.cmdline())]
        run.send(signal.SIGCONT)
        assert run.wait() == 0, run.output
        wait_for(lambda: not run.session(), run.session)

    assert outcome(sharded) == outcome(alone)
    assert scores(sharded) == scores(alone)
    shards = prefect_rows(sharded, "SELECT state_type FROM task_run WHERE name LIKE 'score_shard%'")
    assert shards == [("COMPLETED",)] * 2


def scores(project):
    return rows(project.folder / "workspace" / "ledger.db", "SELECT score FROM asks ORDER BY question_id")


def test_more_gpus_than_the_machine_has_are_refused(new_project):
    project = new_project(tracking=False, sampling={"strategy": "entropy"}, ray={"gpus": 64})
    assert "ray.gpus is 64" in finish(project, code=2)


def test_compare_gives_the_same_curves_on_ray(new_project):
    curves = []
    for project in (new_project("alone", tracking=False), new_project("ray", tracking=False, ray=True)):
        arguments = ("compare", "--strategies", "random,entropy", "--seeds", 1, "--no-reference")
        with Program(project.folder / "compare.log", "spanloop", *arguments) as compare:
            assert compare.wait() == 0, compare.output
        curves.append((project.folder / "workspace" / "compare" / "notes" / "curves.csv").read_text())
    assert curves[0] == curves[1]
