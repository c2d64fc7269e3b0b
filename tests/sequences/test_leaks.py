"""Test data is never trained on, and no model's answer becomes a label."""

import json
import shutil
from pathlib import Path

import pytest
from sequences.steps import exported, run, save
from sequences.texts import on_passages

from spanloop import Campaign, InputError
from spanloop.ledger import given_sets

POOL, TEST = range(0, 40, 2), range(100, 108, 2)


@pytest.fixture
def project(quick):
    save(quick, "pool", on_passages(POOL))
    save(quick, "test", on_passages(TEST))
    return quick


@pytest.mark.parametrize("form", ["typo", "quotes", "cut"])
@pytest.mark.parametrize("edited", ["pool", "test"])
def test_a_near_copy_of_a_test_passage_is_left_out(project, edited, form):
    save(project, "pool", [*on_passages(POOL), *on_passages(TEST, form if edited == "pool" else "plain")])
    save(project, "test", on_passages(TEST, form if edited == "test" else "plain"))
    status = run(project, 0)
    assert (status.pool, status.left_out) == (40, {"test_data": 8})


def test_a_passage_that_leaves_the_test_file_stays_test_data_until_the_set_is_given_up(project):
    save(project, "unseen", on_passages([0, 2, 4]))
    assert run(project.set(unseen={"other": "unseen.jsonl"}), 1).left_out == {"test_data": 6}
    save(project, "unseen", on_passages([0, 100]))  # It shares a passage with the test set.
    save(project, "pool", on_passages(POOL, "typo"), None)
    assert run(project, 0).left_out["test_data"] == 6
    assert (
        run(project.set(unseen=False).set(unseen={"renamed": "unseen.jsonl"}), 0).left_out["test_data"] == 6
    )
    assert "test_data" not in run(project.set(unseen=False).set(unseen={}), 0).left_out


def test_a_test_file_that_took_the_whole_pool_can_be_corrected(project):
    assert run(project.set(test="pool.jsonl", model={"name": "answering"})).pool == 0
    assert run(project.set(test="test.jsonl")).training_labels == 20


def test_forget_reaches_the_rows_that_have_left_a_test_file(project):
    run(project)
    save(project, "test", on_passages(TEST[1:], "typo"))
    run(project, 0)
    project.ok("forget", "p100-0", "p100-1", "p102-0", "p102-1")
    with project.open() as campaign, campaign.ledger.read() as db:
        assert {e.id[:4] for e in given_sets.all_so_far(db, "test")} == {"p104", "p106"}


def test_letters_on_the_form_of_the_test_letters_are_trained_on(project):
    save(project, "pool", on_passages(range(1, 40, 2)))
    save(project, "test", on_passages(range(101, 108, 2)))
    assert run(project, 0).pool == 40


def test_a_held_out_passage_stays_held_out_when_its_typo_is_fixed(project):
    save(project, "pool", on_passages(POOL), None)
    run(project.set(test=None, holdout={"size": 3}), 1)
    held = {row["context"].split()[0] for row in exported(project) if row["split"] == "test"}
    save(project, "pool", on_passages(POOL, "typo"), None)
    run(project.set(stop={"max_labels": 100}))
    trained = [row["context"].split()[0] for row in exported(project) if row["split"] == "train"]
    assert (len(trained), held.intersection(trained)) == (40 - 2 * len(held), set())


@pytest.mark.parametrize("cause", ["test data", "forgotten"])
def test_a_champion_whose_labels_may_no_longer_be_used_is_replaced(project, cause):
    project.set(sampling={"batch": 40}, stop={"max_labels": 40})
    assert run(project).champion.round == 1
    if cause == "forgotten":
        project.ok("forget", "p0-0")
    else:
        save(project, "test", on_passages([0, *TEST]))
    assert run(project, 0).champion is None
    with pytest.raises(InputError, match="now erased or test data"):
        Campaign(project.file).champion()
    assert run(project).champion.round == 2


def test_a_rebuilt_model_is_not_saved_without_its_own_score(project, monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    folder = Path(run(project).champion.path)
    shutil.rmtree(folder)
    monkeypatch.setattr("spanloop.steps.models.answer", killed)
    with pytest.raises(KeyboardInterrupt):
        Campaign(project.file).champion()
    assert not folder.exists()


def test_a_set_that_comes_back_does_not_give_a_rebuilt_model_its_old_score(project):
    save(project, "unseen", on_passages(range(200, 240, 2)))
    folder = Path(run(project.set(unseen={"other": "unseen.jsonl"}), 1).champion.path)
    run(project.set(unseen=False).set(unseen={}), 0)
    shutil.rmtree(folder)
    Campaign(project.file).champion()
    assert "other" not in run(project.set(unseen={"other": "unseen.jsonl"}), 0).rounds[-1].f1
    assert "other" in run(project).rounds[0].f1


@pytest.mark.parametrize("out", ["test.jsonl", "link.jsonl", "more/new.jsonl", "more/../pool.jsonl"])
@pytest.mark.parametrize("command", [["predict", "new.jsonl"], ["export"]])
def test_no_command_writes_where_the_campaign_reads(project, monkeypatch, command, out):
    monkeypatch.chdir(project.folder)
    (project.folder / "more").mkdir()
    (project.folder / "link.jsonl").symlink_to("test.jsonl")
    save(project, "more/first", on_passages([60]))
    save(project, "new", on_passages([62]))
    run(project.set(pool=["pool.jsonl", "more/*.jsonl"]))
    before = {file: file.read_bytes() for file in project.folder.rglob("*.jsonl")}
    assert "the campaign reads its data from there" in project.refused(*command, out)
    assert {file: file.read_bytes() for file in project.folder.rglob("*.jsonl")} == before


@pytest.mark.parametrize("extension", ["csv", "jsonl", "xlsx", "parquet"])
def test_a_models_answers_are_neither_imported_nor_tested_on(project, extension):
    run(project)
    run(project.set(labels={"source": "queue"}, stop={"max_labels": 30}))
    asked, guessed = project.folder / "asked.jsonl", project.folder / f"guessed.{extension}"
    project.ok("export", asked, "--pending")
    assert len([json.loads(line) for line in asked.read_text().splitlines()]) == 10
    project.ok("predict", asked, guessed)
    result = project.call("import", guessed)
    assert "a model gave this answer" in result.out + result.err
    assert project.status()["labels_bought"] == 20
    assert "holds a model's answers" in project.set(test=guessed.name).refused("run")
    assert "holds a model's answers" in project.set(test=None, labels={"existing": guessed.name}).refused(
        "run"
    )
