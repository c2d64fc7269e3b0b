"""`predict` keeps every row and column of its input."""

import csv
import json

import pandas as pd
import pytest
from sequences.steps import run
from sequences.texts import Row

from spanloop import read_examples
from spanloop.cli import main

A, B = Row(100, 0), Row(102, 0)
ROWS = [
    {"Ticket": "T0", "Query": A.question, "context": A.context, "answer": "gold", "note": "=1+1"},
    {"Ticket": "T1", "Query": B.question, "context": "", "answer": "", "note": ""},
    {"Ticket": "T2", "Query": A.question, "context": A.context, "answer": "", "note": ""},
]
READERS = {
    "csv": pd.read_csv,
    "xlsx": pd.read_excel,
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.read_json(path, lines=True),
}


@pytest.fixture
def project(quick, monkeypatch):
    monkeypatch.setattr("spanloop.cli.predict.PART_ROWS", 2)
    run(quick.set(sampling={"strategy": "random"}, stop={"max_labels": 10}))
    with open(quick.folder / "new.csv", "w", newline="") as file:
        csv.writer(file).writerows([ROWS[0], *(row.values() for row in ROWS)])
    return quick


@pytest.mark.parametrize("extension", READERS)
def test_rows_and_columns_stay_in_order_and_a_faulty_row_is_marked(project, extension):
    out = project.folder / f"out.{extension}"
    result = project.call("predict", project.folder / "new.csv", out)
    assert result.code == 0 and "row 3: the context is empty" in result.err
    table = READERS[extension](out)
    assert list(table.columns[:5]) == ["Ticket", "Query", "context", "answer (input)", "note"]
    assert list(table["Ticket"]) == ["T0", "T1", "T2"] and table["answer (input)"][0] == "gold"
    assert table["note"][0] == ("'=1+1" if extension == "csv" else "=1+1")
    assert list(table["fault"].fillna("")) == ["", "the context is empty", ""]
    assert list(table["confidence"].fillna(-1)) == [0.5, -1, 0.5] and table["needs_review"].all()
    assert read_examples(out, on_invalid="skip")[0].answers[0].text in A.context


def test_columns_that_come_late_and_lines_that_are_no_json_are_kept(project):
    first = {"id": "007", "question": A.question, "context": A.context}
    lines = [json.dumps(first), "{broken", "{}", json.dumps(first | {"tags": ["a", 1], "id": 7})]
    (project.folder / "new.jsonl").write_text("\n".join(lines))
    project.ok("predict", project.folder / "new.jsonl", project.folder / "out.parquet")
    table = pd.read_parquet(project.folder / "out.parquet")[["id", "tags", "fault"]].fillna("")
    assert (list(table["id"]), list(table["tags"])) == (["007", "", "", "7"], ["", "", "", '["a", 1]'])
    assert "not valid JSON" in table["fault"][1]


def test_squads_format_gets_the_flags_in_a_file_beside_it(project):
    project.ok("predict", project.folder / "new.csv", project.folder / "out.json")
    answers, flags = (
        json.loads((project.folder / name).read_text()) for name in ("out.json", "out.needs_review.json")
    )
    assert len(answers) == 1 and flags == dict.fromkeys(answers, True)


def test_values_keep_their_types_and_the_output_can_be_scored(project):
    moment = pd.Timestamp("2024-03-01 04:04", tz="Europe/Berlin")
    rows = [
        {"id": "a", "question": A.question, "context": context, "at": moment, "tags": [1], "change": "-5"}
        for context in (A.context, "", A.context)
    ]
    pd.DataFrame(rows).to_parquet(project.folder / "new.parquet")
    for extension in ("parquet", "csv"):
        project.ok("predict", project.folder / "new.parquet", project.folder / f"out.{extension}")
    table = pd.read_parquet(project.folder / "out.parquet")
    assert (table["at"][0], list(table["tags"][0])) == (moment, [1])
    assert pd.read_csv(project.folder / "out.csv")["change"][0] == -5

    (project.folder / "gold.jsonl").write_text(
        json.dumps({"id": "a", "question": "?", "context": A.context, "answer": table["answer"][0]})
    )
    assert main(["score", str(project.folder / "gold.jsonl"), str(project.folder / "out.csv")]) == 0
