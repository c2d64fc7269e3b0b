"""Questions and corrections from production, and the user's own columns."""

import csv
import json

import pytest
from sequences.steps import exported, run, save
from sequences.texts import Row, on_passages

from spanloop import Campaign, InputError


def record(row, **more):
    return {"question": row.question, "context": row.context, **more}


@pytest.fixture
def project(quick):
    save(quick, "pool", on_passages(range(0, 40, 2)))
    save(quick, "test", on_passages([900]))
    run(quick.set(sampling={"strategy": "random"}, stop={"max_labels": 10}, labels={"cost_per_label": 1}))
    return quick


def test_corrections_become_free_labels_and_the_rest_joins_the_pool_once(project):
    rows = [
        record(Row(100, 0), answer="the model's", correction=Row(100, 0).answer, Author="Ann", ticket="T1"),
        record(Row(102, 0), correction="[no answer]", Author="ann"),
        record(Row(104, 0), answer="the model's"),
        record(Row(104, 0)),
        record(Row(900, 0), correction=Row(900, 1).answer, Author="Ann"),
        record(Row(900, 1, "typo")),
    ]
    campaign, before = Campaign(project.file), run(project)
    taken = campaign.feedback(rows)
    assert (taken.labels, taken.questions, taken.known, taken.test_data) == (2, 1, 1, 2)
    assert campaign.feedback(rows).known == 4

    save(project, "pool", on_passages(range(0, 40, 2)))  # Reading the files again must not remove them.
    status = run(project)
    assert (status.pool, status.cost, status.rounds[-1].labels) == (before.pool + 1, before.cost, 12)
    ours = [row for row in exported(project) if row["labelled_by"] == "Ann"]
    assert [(row["answers"]["text"], row.get("ticket")) for row in ours] == [
        ([Row(100, 0).answer], "T1"),
        ([], None),
    ]


def test_a_file_given_again_does_not_bring_back_what_was_retracted_or_forgotten(project):
    rows = [record(Row(n, 0), id=f"t{n}", answer=Row(n, 0).answer) for n in (100, 102)]
    campaign = Campaign(project.file)
    campaign.feedback(rows, "Ann")
    project.ok("forget", "t100")
    project.ok("retract", "--annotator", "Ann")
    taken = campaign.feedback(rows, "Ann")
    assert (taken.labels, taken.known, taken.forgotten, campaign.status().training_labels) == (0, 1, 1, 10)


def test_a_bought_test_label_is_not_changed_by_feedback(quick):
    save(quick, "pool", on_passages(range(0, 40, 2)))
    run(quick.set(test=None, sampling={"strategy": "random"}, stop={"max_labels": 12}))
    before = exported(quick)
    rows = [
        {"question": r["question"], "context": r["context"], "answer": "[no answer]"}
        for r in before
        if r["split"] == "test"
    ]
    assert Campaign(quick.file).feedback(rows, "Ann").test_data == 4
    assert exported(quick) == before


def test_only_the_answers_that_a_person_has_typed_over_the_models_become_labels(project):
    save(project, "new", on_passages([100, 102]))
    out = project.folder / "out.csv"
    project.ok("predict", project.folder / "new.jsonl", out)
    said = project.ok("feedback", out, "--annotator", "Ann")
    assert "Took 0 corrections as labels, and 4 questions" in said and "named `correction`" in said

    with open(out, encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    rows[0]["answer"], rows[1]["answer"] = "[no answer]", rows[1]["context"].split()[-1]
    assert Campaign(project.file).feedback(rows, "Ann").labels == 2
    log = [record(Row(104, 0), answer=Row(104, 0).answer, confidence=0.9, author="Smith")]
    assert Campaign(project.file).feedback(log).labels == 0


def test_a_correction_overrules_the_label_that_a_question_has(project):
    row = exported(project)[0]
    correction = {"question": row["question"], "context": row["context"], "correction": "[no answer]"}
    assert Campaign(project.file).feedback([correction], "Ann").labels == 1
    status, now = run(project), exported(project)[0]
    assert (now["answers"]["text"], now["labelled_by"], status.pending, status.cost) == ([], "Ann", 0, 10)


def test_the_oracle_is_not_asked_what_came_without_an_answer(project):
    Campaign(project.file).feedback(
        [record(row, id=f"p{row.passage - 100}-0") for row in on_passages(range(100, 160, 2))]
    )
    assert [row.labels for row in run(project.set(stop={"max_labels": 99})).rounds] == [
        10,
        20,
        30,
        40,
    ]


@pytest.mark.parametrize(
    ("more", "fault"),
    [({"correction": "elsewhere", "author": "Ann"}, "row 2"), ({"correction": "[no answer]"}, "no author")],
)
def test_a_faulty_row_is_named_and_nothing_is_taken(project, more, fault):
    campaign, before = Campaign(project.file), run(project).pool
    with pytest.raises(InputError, match=fault):
        campaign.feedback([record(Row(100, 0)), record(Row(102, 0), **more)])
    assert campaign.status().pool == before


def test_users_columns_reach_exports_and_go_when_a_question_is_forgotten(quick):
    rows = [
        record(row, Product="secret-lamp", split="a", gold_note="x", expected=row.answer)
        for row in on_passages([0])
    ]
    (quick.folder / "pool.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    run(quick.set(labels={"source": "queue"}))
    quick.ok("export", quick.folder / "open.csv", "--pending")
    with open(quick.folder / "open.csv", encoding="utf-8-sig") as file:
        sheet = list(csv.DictReader(file))
    assert (
        sheet[0]["Product"],
        sheet[0]["split (input)"],
        "gold_note" in sheet[0] or "expected" in sheet[0],
    ) == (
        "secret-lamp",
        "a",
        False,
    )

    Campaign(quick.file).submit({row["id"]: None for row in sheet}, "Ann")
    assert [(row["split"], row["gold_note"]) for row in exported(quick)] == [("train", "x")] * 2
    quick.ok("forget", *(row["id"] for row in sheet))
    assert not any(b"secret-lamp" in path.read_bytes() for path in quick.folder.glob("workspace/ledger.db*"))
