"""One question, in every layout of JSON, Parquet and `datasets`."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spanloop import Answer, Example, InputError, read_examples
from spanloop.data import Report, Source, iter_examples

QUESTION, CONTEXT = "What grows there?", "By the wall grows ivy."
IVY = Example("a", QUESTION, CONTEXT, (Answer("ivy", 18),))
FLAT = {"id": "a", "question": QUESTION, "context": CONTEXT}
HUB = FLAT | {"answers": {"text": ["ivy"], "answer_start": [18]}}
QA = {"id": "a", "question": QUESTION, "answers": [{"text": "ivy", "answer_start": 18}]}
MRQA = {"qid": "a", "question": QUESTION, "answers": ["ivy"]}
SPAN = {"start": 18, "end": 21, "text": "ivy"}
HOTPOT = {"question": QUESTION, "answer": "ivy"}
SENTENCES = ["By the wall", " grows ivy."]


def task(*values):
    results = [{"value": value} for value in values]
    return {"id": 1, "data": FLAT, "annotations": [{"result": results}]}


LAYOUTS = [
    ("SQuAD", {"data": [{"title": "Wall", "paragraphs": [{"context": CONTEXT, "qas": [QA]}]}]}),
    ("JSON", HUB),
    ("JSON", {"data": [HUB]}),
    ("JSON", {"Query": QUESTION, "PASSAGE": CONTEXT, "qid": "a", "Answer Text": "ivy"}),
    ("JSON", FLAT | {"text": "ivy", "answer_start": "18"}),
    ("JSON", FLAT | {"answers": ["ivy"]}),
    ("JSON", FLAT | {"answer_start": 18, "answer_end": 21}),
    ("JSON", FLAT | {"answer": [SPAN]}),  # Label Studio's JSON-MIN
    ("JSON", {name: [value] for name, value in HUB.items()}),  # Dataset.to_dict
    ("JSON", {name: {"0": value} for name, value in HUB.items()}),  # DataFrame.to_json
    ("MRQA", {"context": CONTEXT, "qas": [MRQA | {"detected_answers": [{"char_spans": [[18, 20]]}]}]}),
    ("MRQA", MRQA | {"context": CONTEXT, "detected_answers": {"char_spans": [{"start": [18], "end": [20]}]}}),
    ("Label Studio", task(SPAN)),
    ("HotpotQA", HOTPOT | {"_id": "a", "supporting_facts": [["Wall", 1]],
                           "context": [["Shed", ["More ivy."]], ["Wall", SENTENCES]]}),
    ("HotpotQA", HOTPOT | {"id": "a", "supporting_facts": {"title": ["Wall"], "sent_id": [1]},
                           "context": {"title": ["Shed", "Wall"], "sentences": [["More ivy."], SENTENCES]}}),
]  # fmt: skip


@pytest.mark.parametrize(("layout", "record"), LAYOUTS)
def test_layout_is_recognised_whatever_the_name(put, layout, record):
    report = Report()
    path = put("data.txt", gzip.compress(json.dumps(record, indent=1).encode()))
    assert list(iter_examples(Source((path,)), report)) == [IVY]
    assert (report.format, report.notes()) == (layout, [])


@pytest.mark.parametrize("index", [0, 1, 11, 14])
def test_nested_layouts_in_parquet(tmp_path, index):
    pq.write_table(pa.Table.from_pylist([LAYOUTS[index][1]]), tmp_path / "data.parquet")
    assert read_examples(tmp_path / "data.parquet") == [IVY]


@pytest.mark.parametrize(
    ("record", "answers"),
    [
        (FLAT, None),
        (FLAT | {"answer": " ", "answer_start": -1}, None),
        (FLAT | {"start": 0, "end": 22}, None),
        (FLAT | {"answers": [], "is_impossible": False}, None),
        (FLAT | {"answers": [], "detected_answers": []}, None),
        (task(), None),
        (FLAT | {"answers": {"text": [], "answer_start": []}}, ()),
        (FLAT | {"answers": {"text": [""], "answer_start": [-1]}}, ()),
        (FLAT | {"is_impossible": "TRUE", "plausible_answers": QA["answers"]}, ()),
        (FLAT | {"answer": "[No answer]"}, ()),
        (task({"choices": ["No answer in passage"]}), ()),
    ],
)
def test_unlabelled_is_not_unanswerable(put, record, answers):
    assert read_examples(put("data.jsonl", [record])) == [Example("a", QUESTION, CONTEXT, answers)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (HUB | {"is_impossible": True}, "marked as unanswerable"),
        (task(SPAN, {"choices": ["No answer"]}), "both a span and no answer"),
        (task({"start": 30, "end": 40}), "holds no text"),
        (FLAT | {"answers": {"text": ["ivy", "wall"], "answer_start": [18]}}, "2 answer texts but 1"),
        (FLAT | {"answer": "ivy", "answer_start": 1.5}, "not a whole number"),
        (FLAT | {"answer": "IV"}, "not in its context"),
        (FLAT | {"context": ["one", "two"]}, "context is not text"),
        (FLAT | {"context": "cut \ud83d"}, "half of a character"),
        (HUB | {"aliases": ["\ud83d"]}, "half of a character"),
        (FLAT | {"detected_answers": [1]}, "not in the MRQA layout"),
    ],
)
def test_fault_names_file_line_and_id(put, record, cause):
    with pytest.raises(InputError, match=f"data.jsonl, line 2, id 'a': .*{cause}"):
        read_examples(put("data.jsonl", [FLAT | {"id": "first"}, record]))


def test_mrqa_strings_count_as_gold(put):
    question = MRQA | {"answers": ["ivy", "Hedera"], "detected_answers": [{"char_spans": [[18, 20]]}]}
    lines = [{"header": {"dataset": "Walls"}}, {"context": CONTEXT, "qas": [question]}]
    assert read_examples(put("data.jsonl", lines))[0].gold_texts == ("ivy", "Hedera")


def test_yes_no_questions_are_set_aside(put):
    record, report = LAYOUTS[-1][1], Report()
    path = put("data.json", [record | {"id": "b", "answer": "yes"}, record])
    assert list(iter_examples(Source((path,)), report)) == [IVY]
    assert report.notes() == ["Set aside 1 yes/no question."]


def test_json_needs_only_the_standard_library(put):
    paths = [put("a.json", HUB), put("b.jsonl.gz", gzip.compress(json.dumps(HUB).encode()))]
    code = "import sys, spanloop; print([len(spanloop.read_examples(path)) for path in sys.argv[1:]])"
    source = Path(__file__).parents[2] / "src"
    printed = subprocess.check_output([sys.executable, "-E", "-S", "-c", code, *paths], cwd=source, text=True)
    assert printed.strip() == "[1, 1]"


def test_saved_folders(tmp_path):
    dataset = datasets.Dataset.from_list([HUB])
    dataset.with_format("numpy").save_to_disk(tmp_path / "one")
    datasets.DatasetDict(train=dataset, dev=dataset).save_to_disk(tmp_path / "two")
    assert read_examples(tmp_path / "one") == read_examples(tmp_path / "two" / "dev") == [IVY]
    with pytest.raises(InputError, match="splits train, dev"):
        read_examples(tmp_path / "two")
    with pytest.raises(InputError, match="it is a folder"):
        read_examples(tmp_path)


def test_hub_address(put, tmp_path, monkeypatch):
    # load_dataset takes a local folder owner/name for the Hub's repository of that name.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    put("garden/walls/train.jsonl", [HUB | {"id": "b"}])
    put("garden/walls/validation.jsonl", [HUB])
    assert read_examples("hf://garden/walls/validation") == [IVY]
    assert [example.id for example in read_examples("hf://garden/walls/default/train")] == ["b"]
    with pytest.raises(InputError, match=r"could not be loaded.*holdout"):
        read_examples("hf://garden/walls/holdout")
    with pytest.raises(InputError, match="hf://owner/name/split"):
        read_examples("hf://garden/walls")
