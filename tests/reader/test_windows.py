from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from spanloop import read_examples
from spanloop.core.example import Answer, Example, Question
from spanloop.core.recipe import Recipe
from spanloop.reader.targets import training_set
from spanloop.reader.windows import MAX_QUESTION_TOKENS, Windower

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture(scope="module")
def tokenizer(tiny_model):
    return AutoTokenizer.from_pretrained(tiny_model)


def example(before, answer, after):
    """A context of so many one-token words, with the answer's all "x"."""
    text = " ".join("x" * answer)
    return Example("id", "Why?", "a " * before + text + " b" * after, (Answer(text, 2 * before),))


def targets(data):
    return [target for group in data.groups for target in group]


def taught(tokenizer, data):
    """The texts that the windows teach as answers."""
    spans = [(t.window.ids, first, last) for t in targets(data) for first, last in t.spans if first]
    return {tokenizer.decode(ids[first : last + 1]) for ids, first, last in spans}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 400), st.integers(0, 90), st.integers(16, 128), st.integers(0, 200))
def test_windows_cover_every_token(tokenizer, tokens, question_tokens, max_length, overlap):
    windower = Windower(tokenizer.backend_tokenizer, max_length)
    context = " ".join(str(i % 10) for i in range(tokens))
    [item] = windower.tokenise([Question("id", "q " * question_tokens, context)])
    seen = np.full(tokens, -1)
    for window in windower.windows(item, overlap):
        assert len(window.ids) <= max_length
        seen[window.first : window.stop] = window.ids[window.context_at : -1]
    assert seen.tolist() == tokenizer(context, add_special_tokens=False).input_ids


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 120), st.integers(1, 38), st.integers(0, 120))
def test_a_window_is_positive_only_with_the_whole_answer(tokenizer, before, length, after):
    data = training_set(Windower(tokenizer.backend_tokenizer, 64), [example(before, length, after)], Recipe())
    assert taught(tokenizer, data) == {" ".join("x" * length)}
    for target in targets(data):
        held = np.count_nonzero(target.window.ids == tokenizer.convert_tokens_to_ids("x"))
        assert held == (0 if target.spans == [(0, 0)] else length)


def test_answers_at_either_end_of_a_long_context_are_taught(tokenizer):
    data = training_set(
        Windower(tokenizer.backend_tokenizer, 384), read_examples(INPUTS / "window_edges.json"), Recipe()
    )
    assert taught(tokenizer, data) == {"hazel", "quince"}
    assert any(target.spans == [(0, 0)] for target in targets(data))


def test_a_long_question_keeps_both_its_ends(tokenizer):
    data = training_set(
        Windower(tokenizer.backend_tokenizer, 384), read_examples(INPUTS / "long_question.jsonl"), Recipe()
    )
    [target] = targets(data)
    question = target.window.ids[1 : target.window.context_at - 1]
    assert len(question) == MAX_QUESTION_TOKENS
    assert tokenizer.decode(question).startswith("shelf 1 has")
    assert "which shelf holds the maps" in tokenizer.decode(question)
    assert taught(tokenizer, data) == {"the top shelf"}


def test_an_answer_that_fits_no_window_is_counted_and_teaches_nothing(tokenizer):
    dropped = Example("id", "Why?", "a \u200b b", (Answer("\u200b", 2),))  # The tokenizer keeps none of it.
    data = training_set(
        Windower(tokenizer.backend_tokenizer, 64),
        [example(200, 70, 200), dropped, example(1, 2, 1)],
        Recipe(),
    )
    assert data.unfit == 2
    assert len(targets(data)) == 1
    assert not data.limits.abstains


def test_the_limits_follow_from_the_labels(tokenizer):
    windower = Windower(tokenizer.backend_tokenizer, 384)
    short = training_set(windower, [example(5, 3, 5)], Recipe()).limits
    assert (short.max_answer, short.overlap) == (30, 128)
    long = training_set(windower, [example(before, 200, 300) for before in range(0, 400, 25)], Recipe())
    assert (long.limits.max_answer, long.limits.overlap, long.unfit) == (200, 200, 0)


def test_an_epoch_draws_a_few_of_the_windows_without_the_answer(tokenizer):
    data = training_set(Windower(tokenizer.backend_tokenizer, 64), [example(0, 1, 300)], Recipe())
    assert data.windows_per_epoch == 1 + Recipe().windows_of_a_kind
    stream = data.shuffled(np.random.default_rng(0))
    firsts = [next(stream).window.first for _ in range(100 * data.windows_per_epoch)]
    assert firsts.count(0) == 100
    assert len(set(firsts)) == len(targets(data)) > 10


def test_a_tokenizer_that_truncates_by_default_loses_nothing(tiny_model):
    backend = AutoTokenizer.from_pretrained(tiny_model).backend_tokenizer
    windower = Windower(backend, 64)
    backend.enable_truncation(8)
    assert len(windower.tokenise([example(100, 1, 0)])[0].context.ids) == 101
