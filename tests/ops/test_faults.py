"""Interrupts, rivals, a full disk and a moved workspace, in real processes."""

import re
import shutil
import signal
from collections import Counter

import pytest
from ops.processes import (
    Program,
    Run,
    fill_disk,
    finish,
    free_port,
    freeze,
    is_frozen,
    outcome,
    prefect_rows,
    rows,
)

pytestmark = pytest.mark.servers


def test_ctrl_c_and_sigterm_end_a_run_quietly_and_the_next_keeps_every_record(new_project):
    project = new_project(tracking=False, model={"epochs": 1_000_000})  # Only a signal ends this training.
    database = project.folder / "workspace" / "prefect" / "prefect.db"

    def training():
        return project.state().curve.latest

    def interrupted(number, condition):
        with Program(project.folder / "run.log", "spanloop", "run") as run:
            run.until(lambda: condition(run))
            run.send(number)
            code = run.wait()
            assert not run.session()
        return code, [line for line in run.output.splitlines() if not line.startswith(("Pool:", "Model:"))]

    advice = ["", "Interrupted. No label is lost; run the same command again to resume."]
    assert interrupted(signal.SIGINT, lambda run: database.exists()) == (130, advice)  # While it migrates.
    assert interrupted(signal.SIGINT, lambda run: training()) == (130, advice)
    assert prefect_rows(project, "SELECT state_type FROM flow_run") == [("CRASHED",)]
    assert interrupted(signal.SIGTERM, lambda run: "Model:" in run.output) == (-signal.SIGTERM, [])

    project.set(model={"epochs": 1})
    with Program(project.folder / "run.log", "spanloop", "run") as run:
        assert run.wait() == 0
    beginnings = [line.split()[0] for line in run.output.splitlines()]
    assert beginnings == ["Model:", "Round", "Round", "Stop:", "Use"]
    last = (
        "SELECT t.name FROM task_run t JOIN flow_run f ON f.id = flow_run_id WHERE f.state_type = 'COMPLETED'"
    )
    done = prefect_rows(project, f"{last} AND t.state_type = 'COMPLETED'")
    tasks = Counter(name.partition("-")[0] for (name,) in done)
    assert [tasks[name] for name in ("fine_tune", "evaluate", "publish", "leave_verdict")] == [2, 2, 2, 1]
    assert not prefect_rows(project, "SELECT id FROM task_run WHERE state_type IN ('PENDING', 'RUNNING')")


def test_of_two_runs_of_one_campaign_one_works_and_the_other_says_so(new_project):
    project = new_project(tracking=False)
    with Run(project, after="spanloop.steps.fine_tune.train_round", then=freeze) as first:
        first.until(lambda: is_frozen(first))
        assert "already in progress" in finish(project)
        first.send(signal.SIGCONT)
        assert first.wait() == 0, first.output
    assert project.status()["labels_bought"] == 20


def test_two_campaigns_that_start_at_once_in_a_new_workspace_both_work(new_project, tmp_path):
    workspace = tmp_path / "common"
    one, other = (new_project(name, workspace=str(workspace)).set(name=name) for name in ("one", "other"))
    with Run(one) as first, Run(other) as second:
        assert (first.wait(), second.wait()) == (0, 0), first.output + second.output
    assert outcome(one) == outcome(other)
    assert (
        rows(workspace / "prefect" / "prefect.db", "SELECT state_type FROM flow_run") == [("COMPLETED",)] * 2
    )
    assert rows(workspace / "mlflow.db", "SELECT name FROM registered_models ORDER BY 1") == [
        ("one",),
        ("other",),
    ]


def test_a_full_disk_or_a_damaged_checkpoint_costs_nothing_and_neither_does_a_move(new_project, tmp_path):
    calm, project = (new_project(name, tracking=False, stop={"max_labels": 30}) for name in ("calm", "full"))
    finish(calm)

    for function in (
        "spanloop.ledger.pool.add",
        "spanloop.labels.oracle.answer",
        "spanloop.learner.fit.train",
    ):
        output = finish(project, after=function, then=fill_disk, code=1)
        (message,) = (line for line in output.splitlines() if not line.startswith(("Pool:", "Model:")))
        assert message.startswith("spanloop: Cannot") and re.search(r" disk (I/O error|is full)", message)
        assert rows(project.folder / "workspace" / "ledger.db", "PRAGMA integrity_check") == [("ok",)]
    finish(project, "--rounds", "1")

    copy = new_project("copy", tracking=False, stop={"max_labels": 30})
    shutil.copytree(project.folder / "workspace", copy.folder / "workspace")
    project.folder.rename(tmp_path / "gone")
    (weights,) = copy.folder.glob("workspace/models/notes/round-1-*/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:1000])
    assert "round 1 is missing or damaged" in finish(copy)
    assert outcome(copy) == outcome(calm)
    assert not project.folder.exists()


def test_a_prefect_server_that_is_down_is_named_before_any_label_is_bought(new_project):
    project = new_project(tracking=False)
    output = finish(project, code=1, PREFECT_API_URL=f"http://ann:zqsecretzq@127.0.0.1:{free_port()}/api")
    assert "Cannot use the Prefect server (ConnectError)" in output and "zqsecretzq" not in output
    assert project.status()["labels_bought"] == 0
