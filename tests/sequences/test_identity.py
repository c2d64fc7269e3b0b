"""Which rows are the same question, when files are edited, renumbered, replaced or half written."""

import json
from dataclasses import replace

import pytest
from campaigns import POOL
from sequences.steps import exported, label, run, save
from sequences.texts import Row, on_passages

from spanloop import Campaign
from spanloop.learner.copies import KnownPassage

PASSAGES = range(0, 40, 2)


@pytest.fixture
def project(quick):
    save(quick, "pool", on_passages(PASSAGES))
    save(quick, "test", on_passages(range(100, 108, 2)))
    return quick


@pytest.mark.parametrize("ids", ["names", "numbers", None])
def test_next_months_letters_on_the_same_form_are_new_questions(project, ids):
    save(project, "pool", on_passages(range(1, 80, 2)), ids)
    assert run(project).training_labels == 20
    save(project, "pool", on_passages(range(201, 280, 2)), ids)
    status = run(project, 0)
    assert (status.pool, status.left_out) == (80, {})


def test_a_new_row_is_compared_with_a_few_asked_ones_at_most(project, monkeypatch):
    save(project, "pool", on_passages(range(1, 200, 2)))
    run(project.set(sampling={"batch": 150}, stop={"max_labels": 150}))
    compared, compare = [], KnownPassage.compare
    monkeypatch.setattr(KnownPassage, "compare", lambda *both: compared.append(1) or compare(*both))
    save(project, "pool", on_passages(range(301, 500, 2)))
    assert run(project, 0).pool == 200
    assert len(compared) <= 3 * 100


@pytest.mark.parametrize("form", ["typo", "quotes", "cut"])
def test_an_asked_question_is_not_paid_again_after_an_edit(project, form):
    run(project)
    save(project, "pool", on_passages(PASSAGES, form), None)
    assert run(project.set(stop={"max_labels": 100})).labels_bought == 40


def test_an_id_that_two_questions_have_is_refused_with_names_for_each(project):
    save(project, "pool", on_passages(PASSAGES), "numbers")
    save(project, "test", on_passages(range(100, 108, 2)), "numbers")
    run(project, 0)
    refusal = project.refused("forget", "3")
    assert "2 questions have the id '3'" in refusal
    in_pool = next(line.split()[0] for line in refusal.splitlines() if "in the pool" in line)
    project.ok("forget", in_pool)
    # The user deletes the row too, and another question becomes number 3.
    save(project, "pool", [row for row in on_passages(PASSAGES) if row != Row(2, 0)], "numbers")
    status = run(project, 0)
    assert (status.pool, status.test_labels, status.left_out) == (39, 8, {})


@pytest.mark.parametrize("form", ["plain", "typo"])
def test_forget_minds_the_ids_that_asked_questions_have_in_the_files_now(project, form):
    rows = on_passages(PASSAGES)
    save(project, "pool", rows, "numbers")
    run(project.set(stop={"max_labels": 40}))
    save(project, "pool", on_passages(PASSAGES, form)[2:], "numbers")
    run(project)
    refusal = project.refused("forget", "9")
    project.ok("forget", next(line.split()[0] for line in refusal.splitlines() if "your files now" in line))
    save(project, "pool", on_passages(PASSAGES, form), "names")
    project.ok("forget", "p0-0")
    left = {(row["question"], row["context"]) for row in exported(project)}
    assert [row for row in rows if (row.question, row.context) not in left] == [rows[0], rows[10]]
    assert run(project).left_out["forgotten"] == 2


def test_an_edit_that_stood_for_a_forgotten_question_stays_out_too(project):
    run(project.set(stop={"max_labels": 40}))
    save(project, "pool", on_passages(PASSAGES, "cut"), None)
    assert run(project).left_out == {"edits_of_asked": 40}
    project.ok("forget", "p0-0")
    assert run(project, 0).left_out == {"edits_of_asked": 39, "forgotten": 1}


def test_a_typo_in_a_question_whose_id_was_taken_is_not_paid_again(project):
    project.set(stop={"max_labels": 100, "probe": 0})
    for passages in (PASSAGES, range(200, 210, 2)):
        save(project, "pool", on_passages(passages), "numbers")
        run(project)
    pool = project.folder / "pool.jsonl"
    pool.write_text(pool.read_text().replace("follows", "folows"))
    status = run(project)
    assert (status.labels_bought, status.left_out) == (50, {"edits_of_asked": 10})


def test_questions_whose_existing_label_leaves_are_counted_and_get_their_ids_back(project):
    project.set(labels={"existing": "existing.jsonl"})
    for passages, left_out in (([0, 2], {}), ([0], {"existing_withdrawn": 2}), ([0, 2], {})):
        save(project, "existing", on_passages(passages))
        assert run(project, 0).left_out == left_out
    assert [row["id"] for row in exported(project)] == ["p0-0", "p0-1", "p2-0", "p2-1"]


@pytest.mark.parametrize("ids", ["names", None])
@pytest.mark.parametrize("form", ["typo", "quotes"])
def test_a_forgotten_question_stays_away_after_an_edit(project, form, ids):
    run(project, 0)
    project.ok("forget", "p0-0", "p100-0")
    save(project, "pool", on_passages(PASSAGES, form), ids)
    save(project, "test", on_passages(range(100, 108, 2), form), ids)
    status = run(project, 0)
    assert (status.pool, status.test_labels, status.left_out) == (39, 7, {"forgotten": 1})


def test_a_late_answer_to_a_forgotten_question_is_neither_paid_nor_kept(project):
    run(project.set(labels={"source": "queue"}))
    question = Campaign(project.file).pending()[0]
    project.ok("forget", question.id)
    late = project.folder / "late.jsonl"
    late.write_text(json.dumps({"id": question.id, "answer": "[no answer]"}))
    project.call("import", late)
    assert (project.status()["labels_bought"], project.state().labels.history) == (0, [])


def test_a_corrected_file_of_existing_labels_takes_the_place_of_the_wrong_one(project):
    save(project, "existing", on_passages([50, 52, 54]))
    run(project.set(labels={"existing": "existing.jsonl"}), 0)
    corrected = on_passages([50, 52], "typo")
    save(project, "existing", corrected)
    run(project, 0)
    assert sorted(row["context"] for row in exported(project)) == sorted(row.context for row in corrected)


def test_a_row_that_is_corrected_in_the_pool_and_in_existing_labels_is_not_counted_as_left_out(project):
    for form in ("plain", "typo"):
        save(project, "pool", on_passages(PASSAGES, form))
        save(project, "existing", on_passages([0], form))
        status = run(project.set(labels={"existing": "existing.jsonl"}), 0)
        assert (status.training_labels, status.pool, status.left_out) == (2, 38, {})


def test_import_refuses_another_files_row_under_an_asked_id(project):
    run(project.set(labels={"source": "queue"}))
    question = Campaign(project.file).pending()[0]
    other = project.write("other.jsonl", [replace(POOL[0], id=question.id, answers=())])
    project.call("import", other)
    assert project.status()["labels"] == 0
    assert label(project, "ann", [question]).new == 1


def test_a_pool_that_was_seen_half_copied_goes_on_as_if_it_had_not(project):
    project.set(labels={"cost_per_label": 1}, sampling={"batch": 5}, stop={"max_labels": 30, "probe": 4})
    run(project, 1)
    save(project, "pool", on_passages(PASSAGES)[:2])
    assert run(project).stop_rule == "pool"
    save(project, "pool", on_passages(PASSAGES))
    status = run(project)
    assert (status.training_labels, status.pool, status.cost_items["test"]) == (30, 10, 0)
