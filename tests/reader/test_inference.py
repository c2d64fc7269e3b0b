import math
from pathlib import Path

import numpy as np
import pytest
import torch

from spanloop import read_examples
from spanloop.core.errors import SpanloopError
from spanloop.core.example import Answer, Example, Question
from spanloop.reader.decoding import decode, distributions
from spanloop.reader.inference import label_probabilities, predict
from spanloop.reader.limits import Limits
from spanloop.reader.model import Forward

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture
def logits_by_token(reader, monkeypatch):
    """Replaces the model by a table of start and end logits for tokens. Other tokens get 0."""

    def use(table):
        tokenizer = reader.tokenizer
        logits = torch.zeros(len(tokenizer), 2)
        for token, pair in table.items():
            logits[tokenizer.vocab[token]] = torch.tensor(pair, dtype=torch.float32)
        monkeypatch.setattr(Forward, "__call__", lambda self, inputs: logits[inputs["input_ids"].flatten()])

    return use


def answer(reader, context, question="Why?"):
    return predict(reader, [Question("id", question, context)])[0]


def figures(predictions):
    return [figure for p in predictions for figure in (p.entropy, p.confidence)]


@pytest.mark.parametrize("overlap", [0, 7, 20, 128])
def test_each_context_token_counts_once_whatever_the_overlap(reader, logits_by_token, overlap):
    logits_by_token({"x": (2, 2), "[SEP]": (9, 9), "[PAD]": (9, 9), "[CLS]": (9, 9), "?": (9, 9)})
    reader.limits = Limits(overlap=overlap)
    prediction = answer(reader, "a " * 55 + "x" + " b" * 144)
    total = 199 + math.exp(2)
    assert (prediction.text, prediction.spans[0].start, prediction.tokens) == ("x", 110, 200)
    assert prediction.confidence == pytest.approx((math.exp(2) / total) ** 2, rel=1e-4)
    assert prediction.entropy == pytest.approx(math.log(total) - 2 * math.exp(2) / total, rel=1e-5)


def test_batch_size_neighbours_and_padding_change_nothing(reader, notes, monkeypatch):
    questions = [Question(e.id, e.question, e.context[: 40 * (i + 1)]) for i, e in enumerate(notes[:12])]
    alone = [predict(reader, [question], batch_tokens=1)[0] for question in questions]
    packed = predict(reader, questions, batch_tokens=4096)
    monkeypatch.setattr("spanloop.reader.layouts.PACKABLE", set())
    padded = predict(reader, questions, batch_tokens=4096)
    for together in (packed, padded):
        assert [p.text for p in together] == [p.text for p in alone]
        assert figures(together) == pytest.approx(figures(alone), rel=1e-5)


def test_answers_at_either_end_of_a_long_context_are_found(reader, logits_by_token):
    first, last = read_examples(INPUTS / "window_edges.json")
    for example, table in ((first, {"h": (9, 0), "##z": (0, 9)}), (last, {"q": (9, 0), "##e": (0, 9)})):
        # The tiny tokenizer spells these words, and a span cannot end at the "z" inside one.
        logits_by_token(table | {"##l": (0, 5)})
        reader.limits = Limits(max_answer=6)
        span = answer(reader, example.context, example.question).spans[0]
        assert (span.text, span.start) == (example.answers[0].text, example.answers[0].start)


def test_an_answer_is_no_longer_than_the_limit(reader, logits_by_token):
    logits_by_token({"x": (9, 0), "y": (0, 9), "z": (0, 5)})
    context = "x a z" + " a" * 40 + " y"
    assert answer(reader, context).text == "x a z"
    reader.limits = Limits(max_answer=44)
    assert answer(reader, context).text == context


def test_no_answer_is_an_option_only_where_it_was_learned(reader, logits_by_token):
    logits_by_token({"[CLS]": (5, 5), "x": (3, 3), "y": (7, 7)})
    assert answer(reader, "a x b").text == "x"
    reader.limits = Limits(abstains=True)
    assert [span.text for span in answer(reader, "a x b").spans[:2]] == ["", "x"]
    assert answer(reader, "a " * 200 + "y").text == "y"


@pytest.mark.parametrize("context", ["", " ", "\u200b"])
def test_a_context_without_tokens_gets_no_answer(reader, context):
    prediction = answer(reader, context)
    assert (prediction.text, prediction.confidence, prediction.entropy) == ("", 0, 0)


def test_spans_are_tidied_and_listed_once(reader, logits_by_token):
    logits_by_token({"x": (9, 7), ",": (0, 8), ".": (9.5, 9.5)})
    texts = [span.text for span in answer(reader, "a . b " + "a " * 40 + "x, c").spans]
    assert (texts[0], len(set(texts))) == ("x", len(texts))


def test_offsets_count_code_points(reader, logits_by_token):
    logits_by_token({"x": (9, 9)})
    context = "🙂 é\r\n仓库 x."
    assert answer(reader, context).spans[0].start == context.index("x")


@pytest.mark.parametrize("longest", [1, 4, 7, 40])
def test_decoding_finds_the_spans_that_a_full_search_finds(longest):
    logits = np.random.default_rng(0).normal(size=(30, 25, 2))
    decoded = decode(distributions(logits, np.full((30, 2), -np.inf)), np.ones((30, 25, 2), bool), longest, 6)
    for row, scores in enumerate(logits.tolist()):
        spans = [(first, last) for first in range(25) for last in range(first, min(first + longest, 25))]
        best = sorted(spans, key=lambda span: -scores[span[0]][0] - scores[span[1]][1])[:6]
        assert list(zip(decoded.first[row].tolist(), decoded.last[row].tolist(), strict=True)) == best


def test_batches_shrink_until_they_fit_in_memory(reader, notes, monkeypatch):
    questions = [example.without_answers() for example in notes[:6]]
    expected, forward, room = predict(reader, questions), Forward.__call__, 200

    def cramped(self, inputs):
        if inputs["input_ids"].numel() > room:
            raise torch.OutOfMemoryError
        return forward(self, inputs)

    monkeypatch.setattr(Forward, "__call__", cramped)
    assert figures(predict(reader, questions)) == pytest.approx(figures(expected), rel=1e-5)
    room = 10
    with pytest.raises(SpanloopError, match="no memory left"):
        predict(reader, questions)


def test_a_labels_probability_is_the_confidence_that_it_would_have_as_an_answer(reader, logits_by_token):
    logits_by_token({"[CLS]": (2, 2), "x": (3, 3)})
    reader.limits, context = Limits(abstains=True), "a " * 200 + "x b"
    span, none = answer(reader, context).spans[:2]
    labels = [(Answer("x", 400),), (), (Answer("b", 402), Answer("x", 400)), (Answer("b", 402),)]
    found = label_probabilities(reader, [Example("id", "Why?", context, answers) for answers in labels])
    expected = [span.probability, none.probability, span.probability, span.probability / math.exp(6)]
    assert found == pytest.approx(expected, rel=1e-4)
