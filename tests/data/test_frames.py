"""Data in memory reads as the same data in a file does."""

from dataclasses import replace

import datasets
import numpy as np
import pandas as pd
import pytest

from spanloop import Answer, Example, InputError, read_examples
from spanloop.data import read_questions, write_examples
from spanloop.demo.sample import clinic_notes

NOTES = clinic_notes(3, seed=0)
EXAMPLES = [*NOTES[:-2], replace(NOTES[-2], answers=None), replace(NOTES[-1], answers=())]


def hub_layout(examples):
    return datasets.Dataset.from_list(
        [
            {"id": e.id, "question": e.question, "context": e.context}
            | {"answers": {"text": [a.text for a in e.answers], "answer_start": [a.start for a in e.answers]}}
            for e in examples
        ]
    )


@pytest.mark.parametrize(
    "changed",
    [
        lambda frame: frame,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.set_index("id"),
        lambda frame: frame.astype({"context": "category"}).rename(columns=str.upper),
        lambda frame: frame.assign(seen=pd.NaT, vector=[np.zeros(2)] * len(frame)),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
    ],
)
def test_a_frame_gives_what_its_file_gives(tmp_path, changed):
    write_examples(tmp_path / "notes.csv", EXAMPLES)
    assert read_examples(changed(pd.read_csv(tmp_path / "notes.csv"))) == EXAMPLES


@pytest.mark.parametrize(
    "changed",
    [
        lambda data: data,
        lambda data: data.with_format("numpy"),
        lambda data: data.to_pandas(),
        lambda data: data.to_iterable_dataset(),
        lambda data: datasets.DatasetDict(train=data),
    ],
)
def test_a_data_set_gives_its_examples(changed):
    assert read_examples(changed(hub_layout(NOTES))) == NOTES


def test_examples_and_questions_come_back_as_they_were():
    assert read_examples(EXAMPLES) == EXAMPLES
    assert read_examples(e.without_answers() for e in NOTES) == [replace(e, answers=None) for e in NOTES]


def test_columns_can_be_named_and_a_number_is_an_answer():
    frame = pd.DataFrame({"id": [7], "ask": ["When?"], "body": ["In 2019."], "answer": [2019]})
    assert read_examples(frame, columns={"question": "ask", "context": "body"}) == [
        Example("7", "When?", "In 2019.", (Answer("2019", 3),))
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"question": ["Who?"]}), "The DataFrame: no context column"),
        (pd.DataFrame(columns=["question", "context"]), "no usable questions"),
        (pd.DataFrame([["Who?", "Ada.", "Bo."]], columns=["question", "context", "context"]), "two columns"),
        (
            pd.DataFrame({"question": ["Who?", None], "context": ["Ada.", "Bo."]}),
            "row 2: the question is empty",
        ),
        (
            datasets.DatasetDict(train=hub_layout(NOTES), test=hub_layout(NOTES)),
            "splits train, test; choose one",
        ),
        (["Who?"], "row 1: it must be a dict"),
        (7, "give a path, a pandas frame"),
        (None, "give a path, a pandas frame"),
    ],
)
def test_data_that_cannot_be_used_is_named(data, message):
    with pytest.raises(InputError, match=message):
        read_examples(data)


def test_questions_to_answer_keep_their_rows_whatever_their_ids_and_answers():
    frame = pd.DataFrame({"id": 1, "question": ["Who?", "Who?"], "context": "Ada.", "answer": "not there"})
    assert [(q.question, q.context) for q in read_questions(frame)] == [("Who?", "Ada.")] * 2
    with pytest.raises(InputError, match="row 2: the question is empty"):
        read_questions([("Who?", "Ada."), ("", "")])
