"""`spanloop compare`, as a user calls it."""

import csv

import pytest
from campaigns import POOL
from filelock import FileLock

pytestmark = pytest.mark.servers


def test_compares_strategies_and_arms_and_runs_nothing_twice(project):
    command = ["compare", "--strategies", "random,entropy", "--seeds", 2, "--arm", "long", "model.epochs=2"]
    out = project.ok(*command)
    folder = project.folder / "workspace/compare/spanloop"
    assert "entropy, seed 1: F1 " in out
    assert (folder / "table.md").read_text() in out
    assert (folder / "curves.png").stat().st_size
    rows = list(csv.DictReader((folder / "curves.csv").read_text().splitlines()))
    assert [(row["arm"], row["seed"], row["labels"]) for row in rows[:-1]] == [
        (arm, seed, labels)
        for arm in ("random", "entropy", "long")
        for seed in "01"
        for labels in ("10", "20")
    ]
    assert rows[-1]["arm"] == "whole pool"

    again = project.ok(*command)
    assert "seed 1: F1" not in again
    assert (folder / "table.md").read_text() in again


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--strategies", "random,entrpy"], "Did you mean 'entropy'"),
        (["--seeds", "0"], "1 or more"),
        (["--labels", "0,10"], "at least one label"),
        (["--arm", "a", "model.epoch=3"], "Did you mean `model.epochs`"),
        (["--arm", "a", "epochs"], "such as model.epochs=3"),
        (["--arm", "a", "model.epochs=[1"], "not YAML"),
        (["--arm", "a", "test=pool.jsonl"], "arms can differ only in"),
        (["--arm", "a", "--arm", "a"], "same name"),
        (["--arm", "model.epochs=3"], "cannot name an arm"),
        (["--strategies", "random", "--arm", "random"], "a strategy and to an arm"),
    ],
)
def test_a_slip_is_refused_with_its_cause(project, arguments, message):
    assert message in project.refused("compare", *arguments)


def test_a_pool_without_answers_is_refused(project):
    project.write("pool.jsonl", POOL, labelled=False)
    assert "The pool has no answers" in project.refused("compare")


def test_a_second_comparison_does_not_write_beside_the_first(project):
    with FileLock(project.folder / "workspace/compare/spanloop/lock"):
        result = project.call("compare")
    assert (result.code, "Another comparison is running" in result.err) == (1, True)


def test_mlflow_has_each_arms_curve_once(tracked_project):
    from mlflow import MlflowClient

    for _ in range(2):
        tracked_project.ok("compare", "--strategies", "random,context", "--seeds", 1, "--no-reference")
    workspace = tracked_project.folder / "workspace"
    client = MlflowClient(f"sqlite:///{workspace}/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("spanloop-compare").experiment_id])
    logged = [
        (run.info.run_name, point.step, point.value)
        for run in runs
        for point in client.get_metric_history(run.info.run_id, "f1/test")
    ]
    rows = csv.DictReader((workspace / "compare/spanloop/curves.csv").read_text().splitlines())
    assert sorted(logged) == sorted(
        (row["arm"], int(row["labels"]), pytest.approx(float(row["f1/test"]), abs=0.01)) for row in rows
    )
    assert len(client.list_artifacts(runs[0].info.run_id)) == 3
