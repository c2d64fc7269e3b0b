from dataclasses import replace

import numpy as np
import pytest
import torch

from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.example import Answer, Example
from spanloop.core.recipe import Recipe
from spanloop.reader.inference import predict
from spanloop.reader.model import Forward, Reader
from spanloop.reader.training import train

BRIEF = Recipe(epochs=0.2, learning_rate=3e-3)


def find_x(count, seed, unanswerable=False):
    """The answer is the one "x" among other letters. Every second context can be left without it."""
    rng, examples = np.random.default_rng(seed), []
    for number in range(count):
        words, place = rng.choice(list("bcdefg"), 10), int(rng.integers(10))
        answers = () if unanswerable and number % 2 else (Answer("x", 2 * place),)
        if answers:
            words[place] = "x"
        examples.append(Example(str(number), "Where?", " ".join(words), answers))
    return examples


@pytest.mark.parametrize("half", [None, torch.bfloat16])
@pytest.mark.parametrize("unanswerable", [False, True])
def test_training_learns_the_task(reader, unanswerable, half, monkeypatch):
    monkeypatch.setattr("spanloop.reader.model.half_precision", lambda device: half)
    trained = train(reader, find_x(80, 0, unanswerable), Recipe(epochs=3, learning_rate=5e-3), seed=0)
    assert trained.losses[-1] < trained.losses[0] / 2
    assert reader.limits.abstains == unanswerable
    test = find_x(20, 1, unanswerable)
    assert [p.text for p in predict(reader, test)] == ["".join(e.gold_texts) for e in test]


def test_the_same_seed_gives_the_same_weights(tiny_model, notes):
    def weights(seed):
        reader = Reader.load(tiny_model, "cpu", seed=seed)
        torch.rand(seed + 3)  # What else the process has drawn must not matter.
        train(reader, notes, BRIEF, seed=seed)
        return torch.nn.utils.parameters_to_vector(reader.model.parameters())

    assert torch.equal(weights(0), weights(0))
    assert not torch.equal(weights(0), weights(1))


def test_a_loss_that_is_not_finite_stops_training(reader):
    with pytest.raises(SpanloopError, match=r"not finite.*learning_rate"):
        train(reader, find_x(40, 0), Recipe(epochs=1, learning_rate=1e30), seed=0)


def test_answers_that_fit_no_window_are_counted(reader):
    text = "x " * 99 + "x"
    unfit = Example("long", "Where?", text, (Answer(text, 0),))
    assert train(reader, [unfit, *find_x(3, 0)], BRIEF, seed=0).unfit == 1
    with pytest.raises(InputError, match="max_length"):
        train(reader, [unfit], BRIEF, seed=0)


def test_variants_fill_half_of_each_batch_and_change_neither_steps_nor_limits(reader, monkeypatch):
    examples, recipe = find_x(16, 0), Recipe(epochs=1)
    variants = [replace(example, question="Z?") for example in find_x(64, 1, unanswerable=True)]
    marker, shares, batch = reader.tokenizer.vocab["z"], [], Forward.batch

    def watched(self, windows):
        shares.append(np.mean([marker in window.ids for window in windows]))
        return batch(self, windows)

    monkeypatch.setattr(Forward, "batch", watched)
    train(reader, examples, recipe, seed=0, variants=variants)
    assert shares == [0.5] * recipe.steps(len(examples))
    assert not reader.limits.abstains
