"""The CUDA path. These need only torch, transformers, numpy and pytest, and no network."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from tiny import tiny_bert

from spanloop.core.errors import SpanloopError
from spanloop.core.recipe import Recipe
from spanloop.demo.sample import clinic_notes
from spanloop.reader import training
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")

RECIPE = Recipe(epochs=2, learning_rate=3e-3)
# Contexts of many lengths, so that batches differ in size and some questions have several windows.
LABELS = [
    replace(e, context=e.context + " Seen today." * (i % 9) ** 2 * 3)
    for i, e in enumerate(clinic_notes(40, 1))
]
QUESTIONS = [example.without_answers() for example in LABELS]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return tiny_bert(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def memory_limit():
    """Lets a test leave the process only so many more bytes of the card."""

    def limit(extra):
        torch.cuda.empty_cache()
        total = torch.cuda.get_device_properties(0).total_memory
        torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + extra) / total)

    yield limit
    torch.cuda.set_per_process_memory_fraction(1.0)


def entropies(predictions):
    return [prediction.entropy for prediction in predictions]


def test_the_card_gives_the_answers_of_the_cpu(checkpoint, tmp_path):
    with Reader.load(checkpoint) as reader:
        assert reader.device.type == "cuda"
        training.train(reader, LABELS, RECIPE, seed=0)
        reader.save(tmp_path)
        exact, fast = predict(reader, QUESTIONS), predict(reader, QUESTIONS, exact=False)
    expected = predict(Reader.load(tmp_path, "cpu"), QUESTIONS)
    assert [p.text for p in exact] == [p.text for p in expected]
    assert entropies(exact) == pytest.approx(entropies(expected), abs=1e-4)
    assert entropies(fast) == pytest.approx(entropies(expected), abs=0.05)


@pytest.mark.parametrize("half", [torch.bfloat16, torch.float16])
def test_the_loss_falls_as_on_the_cpu(checkpoint, half, monkeypatch):
    expected = training.train(Reader.load(checkpoint, "cpu"), LABELS, RECIPE, seed=0).losses
    monkeypatch.setattr("spanloop.reader.model.half_precision", lambda device: half)
    with Reader.load(checkpoint, "cuda") as reader:
        losses = training.train(reader, LABELS, RECIPE, seed=0).losses
    assert np.mean(losses[-10:]) < 0.75 * np.mean(losses[:3])
    assert losses == pytest.approx(expected, abs=0.5)


def test_training_does_not_wait_for_the_card_at_each_step(checkpoint):
    def forbid_waiting(done, total):
        torch.cuda.set_sync_debug_mode("error" if 5 <= done < training.CHECK_EVERY - 1 else "default")

    with Reader.load(checkpoint, "cuda") as reader:
        trained = training.train(reader, LABELS, RECIPE, seed=0, progress=forbid_waiting)
    assert len(trained.losses) > training.CHECK_EVERY


def test_memory_stays_flat_over_rounds(checkpoint):
    held = []
    for seed in range(5):
        with Reader.load(checkpoint, "cuda") as reader:
            training.train(reader, LABELS[: 40 * (seed + 1)], RECIPE, seed=seed)
            predict(reader, QUESTIONS, exact=False)
            predict(reader, QUESTIONS)
        held.append((torch.cuda.memory_allocated(), torch.cuda.memory_reserved()))
    assert set(held) == {held[0]}
    assert held[0][0] < 1 << 20


def test_batches_are_halved_when_memory_runs_out(checkpoint, memory_limit):
    questions = QUESTIONS * 20
    with Reader.load(checkpoint, "cuda") as reader:
        expected = predict(reader, questions)
        failures = torch.cuda.memory_stats()["num_ooms"]
        memory_limit(256 << 20)
        halved = predict(reader, questions, batch_tokens=1 << 21)
    assert torch.cuda.memory_stats()["num_ooms"] > failures
    assert entropies(halved) == pytest.approx(entropies(expected), abs=1e-4)


def test_a_full_card_is_reported(checkpoint, memory_limit):
    with Reader.load(checkpoint, "cuda") as reader:
        memory_limit(0)
        with pytest.raises(SpanloopError, match="no memory left"):
            predict(reader, QUESTIONS)
