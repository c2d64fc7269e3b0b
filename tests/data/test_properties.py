"""Seeded properties of span repair, and of records with values of the wrong kind."""

import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from spanloop import Answer, InputError, read_examples
from spanloop.data import locate

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
texts = st.lists(st.sampled_from([*"aB ée\u0301İΣß’🍎中\n", "\r\n"]), max_size=12).map("".join)

NESTED = ["unanswerable.json", "studio_text_differs.json", "mrqa_spans.jsonl", "byte_offsets.jsonl"]
WRONG = [
    None,
    True,
    -1,
    1e300,
    float("nan"),
    "",
    "x",
    "[",
    [],
    [[]],
    [None],
    {},
    {"text": {}},
    [{"start": 1}],
]


@seeded
@given(before=texts, after=texts, encoding=st.sampled_from([("utf-8", 1), ("utf-16-le", 2)]))
def test_offsets_in_other_units_find_the_answer(before, after, encoding):
    start = len(before.encode(encoding[0])) // encoding[1]
    assert locate(before + "ivy" + after, "ivy", start).answers == (Answer("ivy", len(before)),)


@seeded
@given(before=texts, text=texts, after=texts, start=st.none() | st.integers(-1, 40))
def test_a_located_answer_is_a_span_of_its_context(before, text, after, start):
    context = f"{before} x{text} {after}"
    answers = locate(context, " ".join(f"X{text}".split()), start).answers
    assert answers
    assert all(context[a.start : a.end] == a.text == a.text.strip() != "" for a in answers)


def replaced(value, wrong):
    """Copies of `value`, each with `wrong` in one place."""
    yield wrong
    if isinstance(value, dict):
        yield from (value | {key: new} for key in value for new in replaced(value[key], wrong))
    elif isinstance(value, list) and value:
        yield from ([new, *value[1:]] for new in replaced(value[0], wrong))


def test_a_value_of_the_wrong_kind_is_read_or_refused(put):
    outcomes = set()
    for name in NESTED:
        text = (Path(__file__).parent / "inputs" / name).read_text(encoding="utf-8")
        record = json.loads(text.splitlines()[-1] if name.endswith(".jsonl") else text)
        for wrong in WRONG:
            for damaged in replaced(record, wrong):
                try:
                    examples = read_examples(put("damaged.json", json.dumps(damaged)))
                except InputError:
                    outcomes.add("refused")
                else:
                    outcomes.add("read")
                    assert all(
                        e.context[a.start : a.end] == a.text for e in examples for a in e.answers or ()
                    )
    assert outcomes == {"read", "refused"}
