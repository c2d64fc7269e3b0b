"""Globs, `columns`, `contexts`, `on_invalid` and rows without ids."""

import os

import pytest

from spanloop import Answer, Example, InputError, read_examples
from spanloop.data import Report, Source, fingerprint, iter_examples

WALL = "# Wall\r\n\r\nIvy grows here. "
IVY = Example("a", "What grows?", WALL, (Answer("Ivy", 10),))


def test_glob_is_sorted_and_ids_are_unique_across_files(put, tmp_path):
    for name in ("b", "a", "~$a"):
        put(f"old [1]/{name}.csv", f"id,question,context\n{name},Who?,Ann.\n")
    assert [example.id for example in read_examples(tmp_path / "old [1]/*.csv")] == ["a", "b"]
    put("old [1]/c.csv", "id,question,context\na,Who?,Bo.\n")
    with pytest.raises(InputError, match=r"c\.csv, row 2, id 'a': duplicate id"):
        read_examples(tmp_path / "old [1]/*.csv")
    with pytest.raises(InputError, match="no file matches"):
        read_examples(tmp_path / "*.tsv")


@pytest.mark.parametrize("name", ["data.csv", "data.jsonl"])
def test_columns(put, name):
    record = {"key": "a", "Ask": "What grows?", "context": "garden", "body": WALL, "gold": "Ivy"}
    table = ",".join(record) + "\n" + ",".join(f'"{value}"' for value in record.values())
    path = put(name, table if name.endswith(".csv") else [record])
    columns = {"id": "key", "question": "ask", "context": "body", "answer": "gold"}
    assert read_examples(path, columns=columns) == [IVY]
    with pytest.raises(InputError, match="no column 'golden'"):
        read_examples(path, columns=columns | {"answer": "golden"})
    with pytest.raises(InputError, match="'body' is not one of ours"):
        read_examples(path, columns={"body": "context"})


@pytest.mark.parametrize("name", ["garden/wall.md", "garden/wall", "wall.md", "wall"])
def test_contexts_in_a_folder(put, tmp_path, name):
    put("docs/garden/wall.md", WALL, "utf-8-sig")
    put("docs/shed.txt", "Tools.")
    path = put("questions.csv", f"id,question,document,answer\na,What grows?,{name},Ivy\n")
    assert read_examples(path, contexts=tmp_path / "docs") == [IVY]


@pytest.mark.parametrize(
    ("documents", "columns"),
    [
        ([{"id": 7, "text": WALL}, {"id": 8, "text": "Tools."}], {}),
        ([{"document": "7", "text": WALL}], {}),
        ([{"id": 7, "ref": 1, "body": "Tools."}, {"id": 8, "ref": 7, "body": WALL}],
         {"context_id": "ref", "context": "body"}),
    ],
)  # fmt: skip
def test_contexts_in_a_table(put, documents, columns):
    path = put("questions.csv", "id,question,doc_id,answer\na,What grows?,7,Ivy\n")
    assert read_examples(path, contexts=put("docs.jsonl", documents), columns=columns) == [IVY]


@pytest.mark.parametrize(("name", "cause"), [("gate", "is not in"), ("wall", "is more than once in")])
def test_document_that_is_missing_or_ambiguous(put, tmp_path, name, cause):
    put("docs/north/wall.txt", "Ivy.")
    put("docs/south/wall.txt", "Moss.")
    path = put("questions.csv", f"id,question,doc_id\na,What grows?,{name}\n")
    with pytest.raises(InputError, match=f"row 2, id 'a': document '{name}' {cause}"):
        read_examples(path, contexts=tmp_path / "docs")
    with pytest.raises(InputError, match="`contexts`"):
        read_examples(path)


def test_skip_sets_rows_aside_and_counts_them(put):
    good = '{"id": "a", "question": "Who?", "context": "Ann."}\n'
    report = Report()
    path = put(
        "data.jsonl", '{"cut\n{"id": "b", "question": "Who?"}\n' + good + "{}\n" + good.replace("Ann", "Bo")
    )
    assert [example.id for example in iter_examples(Source((path,), on_invalid="skip"), report)] == ["a"]
    assert [fault.removeprefix(path)[:25] for fault in report.faults] == [
        ", line 1: it is not valid",
        ", line 2, id 'b': the con",
        ", line 5, id 'a': duplica",
    ]
    with pytest.raises(InputError, match=r"no usable questions.*context is empty"):
        read_examples(put("bad.csv", "question,context\nWho?,\n"), on_invalid="skip")


def test_rows_without_ids(put):
    ann, bo, other = "Who?,Ann met Bo.,Ann\n", "Who?,Ann met Bo.,Bo\n", "Who?,Cy left.,Cy\n"
    header = "question,context,answer\n"
    both, cy = read_examples(put("a.csv", header + ann + bo + other + ann))
    assert both.answers == (Answer("Ann", 0), Answer("Bo", 8))
    assert read_examples(put("b.csv", header + other)) == [cy]
    assert read_examples(put("c.csv", header + ann + other + bo)) == [both, cy]


def test_fingerprint_follows_files_and_options_but_not_their_folder(put, tmp_path):
    def source(folder, **options):
        return Source(
            (str(tmp_path / folder / "*.csv"),), contexts=str(tmp_path / folder / "docs"), **options
        )

    put("here/a.csv", "question,doc\nWho?,wall\n")
    put("here/docs/wall.txt", "Ivy.")
    before = fingerprint(source("here"))
    os.rename(tmp_path / "here", tmp_path / "there")
    assert fingerprint(source("there")) == before != fingerprint(source("there", on_invalid="skip"))
    put("there/docs/wall.txt", "Ivy and moss.")
    assert fingerprint(source("there")) != before
