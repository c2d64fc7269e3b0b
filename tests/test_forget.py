from dataclasses import replace

from campaigns import POOL, TEST

from spanloop.core.example import Answer, Example
from spanloop.ledger import pool

SECRET = Example("secret", "Who is Quillon?", "Quillon is Zebedee Marrowfat.", (Answer("Zebedee", 11),))


def test_a_forgotten_question_leaves_no_trace_and_does_not_come_back(project):
    project.write("pool.jsonl", [SECRET, *POOL[:9]])
    project.write(
        "test.jsonl", [replace(SECRET, id="secret-test", context="Quillon is Zebedee Oxbow."), *TEST]
    )
    project.ok("run")
    folder = project.status()["champion"]["path"]

    assert "'nobody'" in project.refused("forget", "secret", "nobody")
    assert project.status()["labels"] == 10
    project.ok("forget", "secret", "secret-test")
    workspace = [path for path in (project.folder / "workspace").rglob("*") if path.is_file()]
    assert not [path for path in workspace if str(path).startswith(folder)]
    assert not [
        path for path in workspace if b"Quillon" in path.read_bytes() or b"Zebedee" in path.read_bytes()
    ]

    project.write("pool.jsonl", [*POOL[:9], SECRET, replace(SECRET, id="renamed")])
    project.ok("run")
    status = project.status()
    assert (status["labels"], status["test_labels"], status["rounds"][-1]["labels"]) == (9, len(TEST), 9)
    project.ok("forget", "secret")


def test_forgetting_a_label_does_not_give_its_cost_back(project):
    project.write("pool.jsonl", POOL[:30])
    project.set(labels={"cost_per_label": 1}, stop={"max_labels": 10}).ok("run")
    with project.open() as campaign, campaign.ledger.read() as db:
        name = next(iter(pool.fetch(db, campaign.state().labels.training).values())).id
    project.ok("forget", name)
    project.ok("run")
    status = project.status()
    assert (status["labels"], status["cost"], status["state"]) == (9, 10, "stopped")
