"""Long documents: the windows that are ruled out, and those that fool the model."""

import random
from dataclasses import replace

import numpy as np
import pytest

from spanloop import Answer, Example
from spanloop.core.recipe import Recipe
from spanloop.reader.answering import answer_chunk
from spanloop.reader.model import Reader
from spanloop.reader.targets import NOT_HERE, training_set
from spanloop.reader.training import train

FILLER = [
    "the",
    "patient",
    "was",
    "seen",
    "in",
    "clinic",
    "with",
    "a",
    "history",
    "of",
    "pain",
    "and",
    "no",
    "other",
]
RECIPE = Recipe(epochs=2, overlap_tokens=8, sieves=True, hard_windows=True)


def documents(count, seed, cue="q z x"):
    """Each has about 14 windows, and its answer anywhere among them."""
    rng = random.Random(seed)
    for number in range(count):
        words, at = rng.choices(FILLER, k=700), rng.randrange(700)
        before = " ".join([*words[:at], cue]) + " "
        answer = "7" if cue else words[at]
        yield Example(
            str(number), "Dose?", before + " ".join([answer, *words[at:]]), (Answer(answer, len(before)),)
        )


@pytest.fixture
def reader(tiny_model):
    return Reader.load(tiny_model, "cpu", max_length=64)


def read(reader, limits, examples):
    """Answer with an engine that points at every "7". Returns the answers, and the windows that it read."""
    seven, counted = reader.tokenizer.convert_tokens_to_ids("7"), []

    def engine(windows):
        counted.extend(windows)
        logits = 20.0 * (np.concatenate([window.ids for window in windows]) == seven)
        return np.stack([logits, logits], axis=1), np.cumsum([0, *(len(w.ids) for w in windows)])[:-1]

    predictions = answer_chunk(engine, reader.windower, limits, [e.without_answers() for e in examples])
    return [Answer(one.text, one.spans[0].start) for one in predictions], len(counted)


def test_a_sieve_keeps_the_answers_and_is_saved_with_the_model(reader, tmp_path):
    train(reader, list(documents(12, seed=0)), RECIPE, seed=0)
    reader.save(tmp_path)
    limits, new = Reader.load(tmp_path, "cpu").limits, list(documents(20, seed=1))
    (answers, windows), (_, all_windows) = (
        read(reader, one, new) for one in (limits, replace(limits, sieves={}))
    )
    assert answers == [example.answers[0] for example in new]
    assert windows < all_windows / 3
    assert read(reader, limits, [replace(e, question="Another?") for e in new])[1] >= all_windows


@pytest.mark.parametrize("examples", [list(documents(40, seed=0, cue="")), list(documents(4, seed=0))])
def test_a_question_without_cues_or_with_few_labels_keeps_the_full_pass(reader, examples):
    assert training_set(reader.windower, examples, RECIPE).limits.sieves == {}


def test_the_window_that_fools_the_model_is_in_every_later_epoch(reader):
    data = training_set(reader.windower, list(documents(1, seed=0)), RECIPE)
    fooling = next(group for group in data.groups if group[0].spans == NOT_HERE)[4]
    targets = data.shuffled(np.random.default_rng(0), lambda group: [one is fooling for one in group])
    epochs = [[next(targets) for _ in range(data.windows_per_epoch)] for _ in range(12)]
    assert all(any(target is fooling for target in epoch) for epoch in epochs[1:])
    assert len({id(target) for epoch in epochs for target in epoch}) > 6
