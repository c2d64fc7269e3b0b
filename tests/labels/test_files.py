"""`export` and `import`, as a team with spreadsheets uses them."""

import csv
import json

import openpyxl
import pytest
from campaigns import POOL
from invented import open_next_batch

from spanloop import read_examples
from spanloop.campaign.next_step import next_purchase
from spanloop.core.example import Answer, Example
from spanloop.core.label import Entry, labelled
from spanloop.ledger import labels, pool
from spanloop.ledger.lock import campaign_lock
from spanloop.steps.prepare import take_in
from spanloop.steps.sample import sample_batch

GOLD = {example.id: example for example in POOL}
WARD = "Ada left the ward at 9. Bo stayed. Later Ada came back with 2.50 mg, =SUM(A1) and a cake."


def start(project, examples=None, **labels):
    if examples:
        project.write("pool.jsonl", examples)
    project.set(labels={"source": "queue", "cost_per_label": 1, **labels}, stop={"max_labels": 100})
    with project.open() as campaign:
        take_in(campaign)
        open_next_batch(campaign)
    return project


@pytest.fixture
def team(unstarted):
    return start(unstarted)


def on_the_ward(project, ids=("a", "b"), **labels):
    return start(
        project, [Example(name, f"Who is number {i}?", WARD) for i, name in enumerate(ids)], **labels
    )


def export(project, name, *options):
    project.ok("export", project.folder / name, *options)
    with open(project.folder / name, encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def save(project, rows, name="back.csv"):
    rows = list(rows)
    with open(project.folder / name, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return project.folder / name


def send(project, rows, *options):
    return project.call("import", save(project, rows), *options)


def answer(row, text, **cells):
    return row | {"answer": text, **cells}


def gold(project):
    """What the ledger would train on, by id."""
    with project.open() as campaign, campaign.ledger.read() as db:
        training = campaign.state().labels.training
        return {q.id: labelled(q, training[i]).answers for i, q in pool.fetch(db, training).items()}


def texts(project):
    return {name: [span.text for span in spans] for name, spans in gold(project).items()}


def on_the_page(project, name, annotator, text):
    with project.open() as campaign, campaign.ledger.write() as db:
        labels.add(
            db, Entry(pool.find(db, name), annotator, "page", answers=(Answer(text, WARD.index(text)),))
        )


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "jsonl", "json", "parquet", "jsonl.gz"])
def test_every_format_goes_out_and_comes_back(team, extension):
    batch, full = team.folder / f"batch.{extension}", team.folder / f"all.{extension}"
    team.ok("export", batch, "--pending")
    asked = read_examples(batch)
    assert len(asked) == 10
    assert [e.answers for e in asked] == [None] * 10  # Though the pool has gold answers.
    assert "Read 0 filled rows" in team.ok("import", batch)

    team.ok("import", team.write(f"back.{extension}", [GOLD[e.id] for e in asked]))
    team.ok("export", full)
    assert sorted(read_examples(full), key=str) == sorted((GOLD[e.id] for e in asked), key=str)
    assert "10 unchanged" in team.ok("import", full, "--annotator", "someone else")
    assert len(team.state().labels.history) == 10


def test_questions_on_one_passage_come_together(unstarted):
    team = start(unstarted.set(sampling={"batch": 60}))
    contexts = [row["context"] for row in export(team, "batch.csv", "--pending").values()]
    assert len(set(contexts)) < len(contexts)
    assert contexts == sorted(contexts, key=contexts.index)


def test_a_workbook_comes_back_reordered_partly_filled_and_twice(team):
    file = team.folder / "batch.xlsx"
    team.ok("export", file, "--pending")
    workbook = openpyxl.load_workbook(file)
    assert any("[no answer]" in row[0] for row in workbook["Instructions"].values)
    sheet = workbook["Questions"]
    rows = [list(row) for row in sheet.values][:0:-1]
    for row in rows[:4]:
        row[3] = GOLD[row[0]].answers[0].text
    sheet.delete_rows(2, 10)
    for row in rows:
        sheet.append(row)
    workbook.save(file)

    with team.open() as campaign, campaign_lock(campaign.ledger):  # A round trains meanwhile.
        assert "4 new" in team.ok("import", file)
    assert "4 unchanged" in team.ok("import", file)
    assert all(GOLD[row[0]].answers[0] in gold(team)[row[0]] for row in rows[:4])
    status = team.status()
    assert (status["labels"], status["pending"], status["cost"]) == (4, 6, 4)


def test_an_export_says_who_labelled_when_and_for_what(unstarted):
    team = unstarted.set(test=None, holdout={"size": 3}, labels={"source": "queue"})
    with team.open() as campaign:
        take_in(campaign)
        sample_batch(campaign, next_purchase(campaign.state()))
    rows = export(team, "test.csv", "--pending").values()
    send(team, [answer(row, "[no answer]") for row in rows], "--annotator", "ann")
    start(team)
    rows = export(team, "batch.csv", "--pending").values()
    send(team, [answer(row, "[no answer]", annotator="bo") for row in rows], "--annotator", "ann")

    team.ok("export", team.folder / "all.json")
    [article] = json.loads((team.folder / "all.json").read_text())["data"]
    found = [question for paragraph in article["paragraphs"] for question in paragraph["qas"]]
    assert [(q["labelled_by"], q["split"], q["round"]) for q in found] == (
        [("ann", "test", 1)] * 3 + [("bo", "train", 1)] * 10
    )
    assert all(q["is_impossible"] and q["labelled_at"].endswith("+00:00") for q in found)


def test_markers(unstarted):
    team = on_the_ward(unstarted, "abc")
    markers = {"a": " [No Answer]", "b": "[SKIP]", "c": "[bad question] "}
    assert send(team, [{"id": name, "answer": text} for name, text in markers.items()]).code == 0
    assert [label.kind for label in team.state().labels.history] == ["answer", "skip", "flag"]
    assert gold(team) == {"a": ()}
    assert (team.status()["pending"], team.status()["cost"]) == (0, 1)

    send(team, [{"id": "a", "answer": "[skip]"}, {"id": "b", "answer": "Bo"}], "--annotator", "bo")
    assert texts(team) == {"a": [], "b": ["Bo"]}
    assert team.status()["cost"] == 2


def test_unusable_rows_are_named_and_the_rest_kept(team):
    first, second, third, *_ = export(team, "batch.csv", "--pending").values()
    unasked = next(e for e in POOL if e.id not in export(team, "batch.csv", "--pending"))
    bad = [
        answer(second, "not in any passage"),
        {"id": unasked.id, "answer": unasked.answers[0].text},
        {"id": "", "answer": "lost"},
        answer(second, "Mar-19"),
    ]
    refused = send(team, bad)
    assert refused.code == 2
    assert team.state().labels.history == []

    twice = [answer(third, "[no answer]"), answer(third, "[skip]")]
    result = send(team, [*bad, answer(first, "[no answer]"), *twice])
    assert result.code == 0
    assert result.err.splitlines() == [
        f"row 2, id {second['id']!r}: the answer is not in its context; "
        "copy it from there, or write [no answer], [skip] or [bad question].",
        f"row 3, id {unasked.id!r}: the campaign has not asked a question with this id.",
        "row 4: it has no id.",
        f"row 5, id {second['id']!r}: the answer is not in its context; "
        "if a spreadsheet made a date of it, format the column as text and paste it again.",
        f"row 8, id {third['id']!r}: row 7, id {third['id']!r} answers it differently.",
    ]
    assert gold(team) == {first["id"]: (), third["id"]: ()}


def test_a_damaged_file_imports_nothing(unstarted):
    team = on_the_ward(unstarted)
    (team.folder / "back.csv").write_text('id,answer\na,Bo\nb,"Bo\n')
    assert "quote" in team.refused("import", team.folder / "back.csv")
    assert "no answer column" in team.refused("import", save(team, [{"id": "a", "reply": "Bo"}]))
    assert team.state().labels.history == []


def test_an_answer_that_occurs_twice_counts_everywhere_until_an_offset_chooses(unstarted):
    team = on_the_ward(unstarted)
    second = WARD.rindex("Ada")
    result = send(
        team, [{"id": "a", "answer": "ada"}, {"id": "b", "answer": "Ada", "answer_start": second + 1}]
    )
    assert result.err.count("occurs 2 times") == 1
    assert gold(team) == {"a": (Answer("Ada", 0), Answer("Ada", second)), "b": (Answer("Ada", second),)}


def test_an_overwritten_answer_keeps_nothing_of_the_old_one(unstarted):
    team = on_the_ward(unstarted)
    send(team, [{"id": "a", "answer": "Ada"}, {"id": "b", "answer": "cake"}])
    rows = export(team, "all.csv")
    edited = [answer(rows["a"], "Bo"), answer(rows["b"], "Ada")]
    assert "occurs 2 times" in send(team, edited).err
    assert texts(team) == {"a": ["Bo"], "b": ["Ada", "Ada"]}
    assert "2 unchanged" in send(team, edited).out


def test_ids_and_answers_survive_a_spreadsheet(unstarted):
    saved_as = {"007": "7", "7": "7", "1234567890123456": "1.23457E+15", "1.50": "1.5", "=1+1": "'=1+1"}
    team = on_the_ward(unstarted, saved_as)
    rows = export(team, "batch.csv", "--pending")
    assert "=1+1" not in rows
    replies = {"007": "2.5", "7": "Bo", "1234567890123456": "cake", "1.50": "9", "'=1+1": "'=SUM(A1)"}
    retyped = [
        answer(row, replies[name], id=saved_as.get(name, name), id_copy="") for name, row in rows.items()
    ]
    assert send(team, retyped).err == ""
    expected = {
        "007": ["2.50"],
        "7": ["Bo"],
        "1234567890123456": ["cake"],
        "1.50": ["9"],
        "=1+1": ["=SUM(A1)"],
    }
    assert texts(team) == expected
    assert export(team, "all.csv")["'=1+1"]["answer"] == "'=SUM(A1)"
    assert "5 unchanged" in team.ok("import", team.folder / "all.csv")


def test_ids_that_were_sorted_apart_from_their_questions_are_refused(unstarted):
    team = on_the_ward(unstarted)
    rows = export(team, "batch.csv", "--pending")
    result = send(team, [answer(rows["a"], "Bo", id="b"), answer(rows["b"], "cake", id="a")])
    assert (result.code, result.err.count("do not belong together")) == (2, 2)


def test_an_edited_export_corrects_at_no_cost(unstarted):
    team = on_the_ward(unstarted, "abc")
    for name, annotator in {"a": "ann", "b": "bo", "c": "bo"}.items():
        on_the_page(team, name, annotator, "Bo")
    rows = export(team, "all.csv")
    edited = [answer(rows["a"], "cake"), answer(rows["b"], "[no answer]"), rows["c"]]
    assert "2 corrected, 1 unchanged" in send(team, edited, "--annotator", "ann").out
    assert texts(team) == {"a": ["cake"], "b": [], "c": ["Bo"]}
    assert [(label.source, label.replaces) for label in team.state().labels.history[3:]] == [
        ("file", 1),
        ("review", None),
    ]
    assert team.status()["cost"] == 3


def test_a_second_opinion_takes_a_second_person_who_wrote_it(unstarted):
    team = on_the_ward(unstarted, overlap=1)
    rows = export(team, "batch.csv", "--pending")
    filled = [answer(row, "Bo") for row in rows.values()]
    assert "Another person must answer 2" in send(team, filled, "--annotator", "ann").out
    send(team, filled, "--annotator", " Ann")
    send(team, export(team, "all.csv").values(), "--annotator", "bo")
    assert team.status()["pending"] == 2

    again = export(team, "second.csv", "--pending")
    assert [(row["answer"], row["not_for"]) for row in again.values()] == [("", "ann")] * 2
    send(team, [answer(again["a"], "Bo"), answer(again["b"], "[no answer]")], "--annotator", "bo")
    [third] = export(team, "third.csv", "--pending").values()
    send(team, [answer(third, "cake")], "--annotator", "cy")
    assert texts(team) == {"a": ["Bo"], "b": ["Bo", "cake"]}
    assert (team.status()["pending"], team.status()["cost"]) == (0, 5)

    send(team, [export(team, "all.csv")["b"] | {"other_answers": ""}], "--annotator", "ann")
    assert texts(team)["b"] == ["Bo"]


@pytest.mark.parametrize("exported", [True, False])
@pytest.mark.parametrize("later", ["own correction", "review", "retraction"])
def test_an_old_file_undoes_nothing(unstarted, later, exported):
    team = on_the_ward(unstarted)
    old = [answer(export(team, "batch.csv", "--pending")["a"] if exported else {"id": "a"}, "Bo")]
    send(team, old, "--annotator", "ann")
    old_export = export(team, "all.csv").values()
    if later == "retraction":
        with team.open() as campaign, campaign.ledger.write() as db:
            labels.retract(db, labels.history(db)[0], ask_again=True)
    else:
        send(team, [{"id": "a", "answer": "cake"}], "--annotator", "bo" if later == "review" else "ann")
    history = team.state().labels.history

    for rows in (old, old_export):
        for name in ("ann", "cy"):
            result = send(team, rows, "--annotator", name)
            assert (result.code, "1 outdated" in result.out, "id 'a': left out" in result.err) == (
                0,
                True,
                True,
            )
    assert team.state().labels.history == history

    fresh = export(team, "new.csv", *["--pending"] * (later == "retraction"))
    send(team, [answer(fresh["a"], "Bo")], "--annotator", "ann")
    assert texts(team) == {"a": ["Bo"]}


def test_a_file_does_not_overrule_an_answer_that_came_after_its_export(unstarted):
    team = on_the_ward(unstarted)
    rows = export(team, "batch.csv", "--pending")
    on_the_page(team, "a", "bo", "Bo")
    assert "1 new, 1 outdated" in send(team, [answer(row, "cake") for row in rows.values()]).out
    assert "1 corrected" in send(team, [answer(rows["b"], "ward")]).out
    assert texts(team) == {"a": ["Bo"], "b": ["ward"]}


def test_labels_keep_the_price_of_their_day(unstarted):
    team = on_the_ward(unstarted).set(labels={"cost_per_label": 5})
    send(team, [{"id": "a", "answer": "Bo"}])
    assert team.set(labels={"cost_per_label": 7}).status()["cost"] == 5


@pytest.mark.parametrize(
    ("stop", "rows"), [({"max_labels": 4}, 4), ({"max_cost": 2.5}, 2), ({"max_labels": 0}, 0)]
)
def test_nothing_is_handed_out_past_a_lowered_limit(team, stop, rows):
    assert len(export(team.set(stop=stop), "batch.csv", "--pending")) == rows


@pytest.mark.parametrize("options", [[], ["--pending"]])
def test_an_export_overwrites_no_data(team, options):
    (team.folder / "more").mkdir()
    (team.folder / "link.jsonl").symlink_to("pool.jsonl")
    team.set(pool=["pool.jsonl", "more/*.csv"])
    before = (team.folder / "pool.jsonl").read_bytes()
    for name in ("pool.jsonl", "more/../test.jsonl", "link.jsonl", "more/new.csv"):
        assert "reads its data" in team.refused("export", team.folder / name, *options)
    assert (team.folder / "pool.jsonl").read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--pending"]])
def test_an_export_overwrites_no_answers_until_they_are_imported(unstarted, options):
    team = on_the_ward(unstarted)
    row = export(team, "batch.csv", "--pending")["a"]
    for text in ("Bob", "Bo"):
        file = save(team, [answer(row, text)], "batch.csv")
        assert "not imported yet (row 2, id 'a')" in team.refused("export", file, *options)
    team.ok("import", file)
    assert list(export(team, "batch.csv", *options)) == (["b"] if options else ["a"])
    team.ok("export", file, *options)


def test_a_file_that_cannot_be_read_is_not_overwritten_with_questions(team):
    (team.folder / "batch.csv").write_text('id,answer\na,"Bo\n')
    assert "may hold answers" in team.refused("export", team.folder / "batch.csv", "--pending")


def test_both_commands_need_a_campaign_that_has_started(unstarted):
    assert "has not started" in unstarted.refused("export", unstarted.folder / "all.csv")
    assert "has not started" in unstarted.refused("import", unstarted.folder / "pool.jsonl")
    assert not (unstarted.folder / "workspace").exists()
