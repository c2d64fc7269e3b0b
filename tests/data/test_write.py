"""What is written reads back the same, and what is damaged afterwards is refused or read."""

import csv
import json
import random
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spanloop import InputError, read_examples
from spanloop.core.example import Answer, Example
from spanloop.data import read_rows, row_answers, write_examples

FORMATS = ["json", "jsonl", "csv", "tsv", "xlsx", "parquet"]
AWKWARD = [
    *" \t\r\n,;|\"'=+-@\\\0\x1b\x85\u2028\ufeff🍎中é",
    "\r\n",
    "_x000D_",
    "[no answer]",
    "[]",
    "007",
    "NA",
]

texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=6).map("".join)
filled = texts.filter(str.strip)


@st.composite
def examples(draw):
    drawn = []
    for name in draw(st.lists(filled.map(str.strip), min_size=1, max_size=3, unique=True)):
        context, answers = draw(texts), []
        for text in draw(st.lists(filled.map(str.strip), min_size=1, max_size=3)):
            answers.append(Answer(text, len(context)))
            context += text + draw(texts)
        label = draw(st.sampled_from([tuple(answers), (), None]))
        drawn.append(Example(name, draw(filled), context, label, tuple(draw(st.lists(texts, max_size=2)))))
    return drawn


SAMPLE = [
    Example(
        "-1", "=1+1?", "@home\r\nthe sum =SUM(A1) is two", (Answer("=SUM(A1)", 15), Answer("two", 27)), ("2",)
    ),
    Example("007", "Who built it?", "  The tower is old. ", ()),
    Example("open", "What does the café sell?", "The café sells rye rolls."),
]


@pytest.mark.parametrize("extension", FORMATS)
@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(written=examples())
def test_round_trip(tmp_path_factory, extension, written):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{extension}"
    write_examples(path, written)
    assert read_examples(path) == written


@pytest.mark.parametrize("extension", FORMATS)
def test_gzipped_with_extras_and_notes(tmp_path, extension):
    path = tmp_path / f"out.{extension}.gz"
    write_examples(path, iter(SAMPLE), {"007": {"annotator": "Ana", "round": 2}}, ["Copy the answer."])
    assert path.read_bytes()[:2] == b"\x1f\x8b"
    assert read_examples(path) == SAMPLE
    rows = list(read_rows(path))
    assert [row.cells.get("annotator") for row in rows] == [None, "Ana", None]
    for row, example in zip(rows, SAMPLE, strict=True):
        assert (row.cells["id"], row_answers(row, example.context)) == (example.id, example.answers)


@pytest.mark.parametrize("extension", FORMATS)
def test_context_longer_than_a_spreadsheet_cell(tmp_path, extension):
    context = "🍎\r\n" * 20_000 + " " * 70_000 + "=" * 40_000 + " the end"
    written = [Example("long", "Where?", context, (Answer("end", len(context) - 3),)), SAMPLE[1]]
    write_examples(tmp_path / f"out.{extension}", written)
    assert read_examples(tmp_path / f"out.{extension}") == written


def test_workbook_has_text_only_and_shows_the_notes(tmp_path):
    write_examples(tmp_path / "out.xlsx", SAMPLE, notes=["=Copy the answer."])
    workbook = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert not any(cell.data_type == "f" for sheet in workbook for row in sheet for cell in row)
    assert workbook["Questions"]["B2"].value == "=1+1?"
    assert workbook["Questions"]["D4"].number_format == "@"
    assert workbook["Instructions"]["A1"].value == "=Copy the answer."

    workbook["Questions"]["D4"] = "rye rolls"
    workbook.save(tmp_path / "out.xlsx")
    assert read_examples(tmp_path / "out.xlsx")[2].answers == (Answer("rye rolls", 15),)


def test_csv_has_no_formulas(tmp_path):
    write_examples(tmp_path / "out.csv", SAMPLE)
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[0][:5] == ["id", "question", "context", "answer", "answer_start"]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


@pytest.mark.parametrize(
    ("name", "retyped"),
    [("007", "7"), ("-3290814144789249484", "-3.29081E+18"), ("1e3", "1000"), ("MAR1", "1-Mar")],
)
def test_csv_id_survives_a_spreadsheet(tmp_path, name, retyped):
    path = tmp_path / "out.csv"
    write_examples(path, [Example(name, "Who?", "Ann.")])
    path.write_bytes(path.read_bytes().replace(name.encode(), retyped.encode(), 1))
    assert [row.cells["id"] for row in read_rows(path)] == [name]


def test_csv_has_only_the_columns_that_it_needs(tmp_path):
    write_examples(tmp_path / "out.csv", [Example(name, "Who?", "Ann.") for name in ("0", "262", "q-1")])
    header = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    assert header == "id,question,context,answer,answer_start"


def test_workbook_saved_as_csv_keeps_a_long_context(tmp_path):
    written = [Example("a", "Where?", "word " * 10_000)]
    write_examples(tmp_path / "out.xlsx", written)
    with open(tmp_path / "out.csv", "w", newline="") as file:
        csv.writer(file).writerows(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert read_examples(tmp_path / "out.csv") == written


def test_csv_saved_as_a_workbook(tmp_path):
    write_examples(tmp_path / "out.csv", SAMPLE)
    workbook = openpyxl.Workbook()
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        for row in csv.reader(file):
            workbook.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    workbook.save(tmp_path / "out.xlsx")
    read = read_examples(tmp_path / "out.xlsx")
    assert [(e.id, e.question, e.gold_texts) for e in read] == [
        (e.id, e.question, e.gold_texts) for e in SAMPLE
    ]


def test_json_is_squad_2(tmp_path):
    write_examples(tmp_path / "out.json", SAMPLE)
    paragraph = json.loads((tmp_path / "out.json").read_bytes())["data"][0]["paragraphs"][1]
    assert paragraph["qas"] == [
        {"id": "007", "question": "Who built it?", "answers": [], "is_impossible": True}
    ]


def test_failed_write_leaves_the_old_file(tmp_path):
    def interrupted():
        yield SAMPLE[0]
        raise RuntimeError

    write_examples(tmp_path / "out.jsonl", SAMPLE)
    with pytest.raises(RuntimeError):
        write_examples(tmp_path / "out.jsonl", interrupted())
    assert read_examples(tmp_path / "out.jsonl") == SAMPLE
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


@pytest.mark.parametrize(
    ("name", "cause"), [("out.doc", "must end in"), ("absent/out.csv", "cannot be written")]
)
def test_unwritable(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_examples(tmp_path / name, SAMPLE)


def damaged(data, rng):
    start = rng.randrange(len(data))
    patch = rng.choice([b"", rng.randbytes(3), b'"', b"null", b"[", b"-1", b"\n"])
    return data[:start] + patch + data[start + rng.choice([0, 1, 5, len(data)]) :]


@pytest.mark.parametrize("extension", [*FORMATS, "jsonl.gz"])
def test_damaged_file(tmp_path, extension):
    path = tmp_path / f"damaged.{extension}"
    write_examples(path, SAMPLE)
    data, rng, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(60):
        path.write_bytes(damaged(data, rng))
        try:
            read = read_examples(path)
        except InputError as error:
            refused += 1
            assert "tower" not in str(error)
        else:
            assert all(e.context[a.start : a.end] == a.text for e in read for a in e.answers or ())
    assert refused


def test_workbook_with_a_wrong_size_is_read_whole(tmp_path):
    write_examples(tmp_path / "out.xlsx", SAMPLE)
    openpyxl.load_workbook(tmp_path / "out.xlsx").save(tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as old, zipfile.ZipFile(tmp_path / "new.xlsx", "w") as new:
        assert b'ref="A1:G4"' in old.read("xl/worksheets/sheet1.xml")
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'ref="A1:G4"', b'ref="A1:C2"'))
    assert read_examples(tmp_path / "new.xlsx") == SAMPLE
