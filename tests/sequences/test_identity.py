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
