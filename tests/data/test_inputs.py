"""Files that broke other tools, and the real data sets."""

import json
from pathlib import Path

import pytest

from spanloop import InputError, read_examples
from spanloop.data import Report, Source, iter_examples

INPUTS = Path(__file__).parent / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))


def described(example):
    answers = example.answers and [
        {"text": answer.text, "before": example.context[max(answer.start - 12, 0) : answer.start]}
        for answer in example.answers
    ]
    return {"id": example.id, "question": example.question, "answers": [] if answers == () else answers}


@pytest.mark.parametrize("name", [name for name in EXPECTED if "examples" in EXPECTED[name]])
def test_read(name):
    assert [described(example) for example in read_examples(INPUTS / name)] == EXPECTED[name]["examples"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refused" in EXPECTED[name]])
def test_refused(name):
    with pytest.raises(InputError, match=f"{name}.*{EXPECTED[name]['refused']}"):
        read_examples(INPUTS / name)


@pytest.mark.parametrize(
    ("name", "layout", "questions", "unanswerable", "repairs", "yes_no"),
    [
        ("amazon.json", "SQuAD", 9885, 0, 0, 0),
        ("covid-qa.json", "SQuAD", 1380, 0, 234, 0),
        ("covid-qa-abridged.json", "SQuAD", 1380, 0, 0, 0),
        ("hotpotqa-100.original.json", "HotpotQA", 91, 0, 0, 9),
        ("hotpotqa-500.hub.jsonl", "HotpotQA", 474, 0, 0, 26),
        ("natural-questions.jsonl", "JSON Lines", 1263, 0, 0, 0),
        ("squad-dev.json", "SQuAD", 10570, 0, 0, 0),
        ("squad-train-1024.mrqa.jsonl", "MRQA", 1024, 0, 0, 0),
        ("squad-train-part.json", "SQuAD", 11877, 0, 0, 0),
        ("squad2-dev-half.json", "SQuAD", 6078, 3168, 0, 0),
        ("triviaqa-retrieved.jsonl", "JSON Lines", 290, 0, 0, 0),
        ("xquad-de.json", "SQuAD", 1190, 0, 0, 0),
        ("xquad-zh.json", "SQuAD", 1190, 0, 0, 0),
    ],
)
def test_real_set(real_data, name, layout, questions, unanswerable, repairs, yes_no):
    report = Report()
    examples = list(iter_examples(Source((str(real_data / f"{name}.gz"),)), report))
    assert (report.format, len(examples), report.repairs, report.yes_no) == (
        layout,
        questions,
        repairs,
        yes_no,
    )
    assert sum(example.answers == () for example in examples) == unanswerable
    for example in examples:
        for answer in example.answers:
            assert example.context[answer.start : answer.end] == answer.text == answer.text.strip() != ""
