"""Labels as other tools and data sets write them."""

import csv
import io
import json

import pandas as pd
import pytest

from spanloop import Answer, Example, InputError, read_examples
from spanloop.data import Report, Source, iter_examples, iter_question_rows, locate, write_examples

CONTEXT = "Reeds thatch the barn, and we accept tiles."
ROW = {"id": "a", "question": "What covers it?", "text": CONTEXT}
REEDS, TILES = Answer("Reeds", 0), Answer("tiles", 37)
REGION = {"start": 0, "end": 5, "text": "Reeds", "labels": ["Answer"]}


def as_csv(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    for row in rows:
        writer.writerow({k: json.dumps(v) if isinstance(v, list | dict) else v for k, v in row.items()})
    return text.getvalue()


def read(path, **options):
    report = Report()
    return list(iter_examples(Source((path,), **options), report)), report.notes()


@pytest.mark.parametrize("as_table", [False, True])
@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        ({"label": [[0, 5, "ANSWER"]]}, (REEDS,)),
        ({"label": []}, None),
        ({"label": "roofing"}, None),
        ({"annotation_id": 1, "marked": [REGION]}, (REEDS,)),
        ({"annotation_id": 1, "choice": "No answer in passage"}, ()),
        ({"annotation_id": 1, "title": "An impossible roof"}, None),
        ({"_task_hash": 1, "spans": [{"start": 37, "end": 42}], "answer": "accept"}, (TILES,)),
        ({"_task_hash": 1, "spans": [], "answer": "accept"}, ()),
        ({"_task_hash": 1, "spans": [{"start": 37, "end": 42}], "answer": "reject"}, None),
        ({"answer": "accept"}, (Answer("accept", 30),)),
        (
            {"answer": [{"value": "Reeds", "status": "submitted"}, {"value": "barn", "status": "draft"}]},
            (REEDS,),
        ),
        ({"answer": [{"value": [{"start": 0, "end": 5}], "status": "submitted"}]}, (REEDS,)),
        ({"answer": [{"value": "Reeds", "status": "discarded"}]}, None),
        (
            {"answer.responses": ["Reeds", "barn"], "answer.responses.status": ["submitted", "draft"]},
            (REEDS,),
        ),
        ({"answer": "ANSWERNOTFOUND", "answer_start": "(44, 58)"}, ()),
        ({"answers": ["CANNOTANSWER", "tiles"]}, (TILES,)),
        ({"answers": ["CANNOTANSWER"], "is_impossible": 1.0}, ()),
        ({"answer": "Reeds", "is_impossible": "0.0"}, (REEDS,)),
        ({"answer": "tiles", "answer_start": "(37, 42)"}, (TILES,)),
        ({"answer": "", "answer_start": [37, 42]}, (TILES,)),
        ({"answers": "['Reeds'\n 'tiles']", "answer_start": "[ 0 37]"}, (REEDS, TILES)),
        ({"answers": "[{'text': 'Reeds', 'start': 0}\n {'text': 'tiles', 'start': 37}]"}, (REEDS, TILES)),
    ],
)
def test_a_tools_label_is_read(put, cells, answers, as_table):
    path = put("data.csv", as_csv(ROW | cells)) if as_table else put("data.jsonl", [ROW | cells])
    assert read_examples(path) == [Example("a", ROW["question"], CONTEXT, answers)]


def test_label_studios_old_export(put):
    task = {"id": 4, "data": ROW, "completions": [{"result": [{"value": REGION}]}]}
    assert read_examples(put("old.json", [task]))[0].answers == (REEDS,)


def test_a_column_that_looks_like_spans_is_named_and_can_be_chosen(put):
    path = put("data.jsonl", [ROW | {"entities": [{"start_offset": 0, "end_offset": 5, "label": "A"}]}])
    (example,), (note,) = read(path)
    assert example.answers is None and "`columns: {answers: entities}`" in note
    assert read_examples(path, columns={"answers": "entities"})[0].answers == (REEDS,)


def test_pandas_split_layout(put):
    path = put("data.json", pd.DataFrame([ROW | {"answer": "Reeds"}]).to_json(orient="split"))
    assert read_examples(path)[0].answers == (REEDS,)


def test_further_markers(put):
    path = put("data.csv", as_csv(ROW | {"answer": "n/a"}))
    assert read_examples(path, no_answer="N/A")[0].answers == ()
    with pytest.raises(InputError, match="not in its context"):
        read_examples(path)


def test_an_answer_that_is_no_span_becomes_an_alias_beside_one_that_is(put):
    (example,), notes = read(put("data.jsonl", [ROW | {"answers": ["straw", "Reeds"]}]))
    assert (example.answers, example.aliases) == ((REEDS,), ("straw",))
    assert notes == ["Kept 1 answer with no place in the context as aliases."]


def test_annotators_rows_under_one_id_are_one_question(put, monkeypatch):
    others = [ROW | {"id": name, "answer": ""} for name in "bcde"]
    first, *later = [ROW | {"answer": answer} for answer in ("[no answer]", "Reeds", "", "tiles")]
    path = put("data.csv", as_csv(first, *others, *later))
    examples, notes = read(path)
    assert [example.id for example in examples] == list("abcde") and examples[0].answers == (REEDS, TILES)
    assert notes == ["Merged 3 repeated rows.", "Kept the answer in 1 case where another row gave none."]
    monkeypatch.setattr("spanloop.data.merging.MAX_APART", 2)
    with pytest.raises(InputError, match=r"row 7, id 'a': .*sort the rows by id"):
        read_examples(path)


@pytest.mark.parametrize(
    ("context", "text", "found"),
    [
        ("The ﬁr stands by the firth.", "fir", "ﬁr"),
        ("A wheel\xadbarrow.", "wheelbarrow", "wheel\xadbarrow"),
        ("It doesn't leak (yet).", "does n't leak ( yet )", "doesn't leak (yet)"),
        ("Apart from a part.", "A Part", "a part"),
        ("Take 500mg.", "500", "500"),
        ("창고에 보리쌀이 있다.", "보리쌀", "보리쌀"),
        ("他住在北京市。", "北京", "北京"),
    ],
)
def test_retyped_text_is_found(context, text, found):
    assert locate(context, text).answers == (Answer(found, context.index(found)),)


@pytest.mark.parametrize("text", ["no", "none", "onetheless ope", "barrow"])
def test_part_of_a_word_is_no_answer(text):
    with pytest.raises(InputError, match="part of a longer word"):
        locate("It is nonetheless open now, by the wheel\xadbarrow.", text)


@pytest.mark.parametrize("stray", ['"Bo said "hi" twice."', '"Never closed.', '"One "line"\nand another."'])
@pytest.mark.parametrize("last", ["Di came.", '"Di, too, came."'])
def test_a_stray_quote_costs_only_its_row(put, stray, last):
    path = put("q.csv", f"id,question,context\na,Who?,Ann.\nb,Who?,{stray}\nc,Who?,Cy.\nd,Who?,{last}\n")
    rows = list(iter_question_rows(path, Report()))
    assert [row.question.id for row in rows if not row.fault] == ["a", "c", "d"]
    assert rows[1].given["id"] == "b" and "quote" in rows[1].fault
    with pytest.raises(InputError, match=r"row 3.*has a quote"):
        read_examples(path)


@pytest.mark.parametrize("extension", ["json", "jsonl", "csv", "xlsx", "parquet"])
def test_the_document_is_known_and_written(put, tmp_path, extension):
    article = {
        "title": "Barns",
        "paragraphs": [{"context": CONTEXT, "qas": [{"id": "s", "question": "Who?"}]}],
    }
    rows = [ROW | {"title": "Roofs"}, ROW | {"id": "b", "title": "Roofs", "doc_id": 7}, ROW | {"id": "c"}]
    examples = read_examples(put("a.json", {"data": [article]})) + read_examples(put("b.jsonl", rows))
    write_examples(tmp_path / f"out.{extension}", examples)
    for found in (examples, read_examples(examples), read_examples(tmp_path / f"out.{extension}")):
        assert [example.document for example in found] == ["Barns", "Roofs", "7", None]


def test_a_document_in_a_folder_of_contexts_has_one_name(put, tmp_path):
    put("docs/farm/barn.txt", CONTEXT)
    path = put("q.csv", "question,doc\nWho?,barn\nWhat?,farm/barn.txt\n")
    assert {e.document for e in read_examples(path, contexts=tmp_path / "docs")} == {"farm/barn.txt"}


def test_rows_of_one_question_may_differ_in_space(put):
    rows = [ROW | {"answer": "Reeds"}, ROW | {"text": f"  {CONTEXT}", "answer": "tiles"}]
    assert read_examples(put("data.jsonl", rows)) == [Example("a", ROW["question"], CONTEXT, (REEDS, TILES))]
