"""What a tiny BERT learns from another model's answers."""

from dataclasses import replace

import pytest
import torch
from campaigns import POOL, TEST

from spanloop import Answer
from spanloop.core.recipe import Recipe
from spanloop.core.spec import Spec
from spanloop.learner.assisted import fit_assisted
from spanloop.learner.choice import Validation
from spanloop.learner.fit import fit
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader
from spanloop.reader.targets import SoftExample
from spanloop.reader.training import train


def test_soft_targets_are_learned_as_probabilities(tiny_model):
    context = "alder birch cedar"
    example = SoftExample(
        "q", "Which?", context, (Answer("alder", 0), Answer("cedar", 12)), shares=(0.7, 0.3)
    )
    reader = Reader.load(tiny_model, "cpu")
    train(reader, [example], Recipe(epochs=150, learning_rate=2e-3, batch_size=1), seed=0)
    found = {span.text: span.probability for span in predict(reader, [example.without_answers()])[0].spans}
    assert found["alder"] == pytest.approx(0.7**2, abs=0.05)  # Its start's times its end's.


@pytest.fixture
def spec(tiny_model):
    return Spec(str(tiny_model), None, None, 0, 0, Recipe(epochs=4, learning_rate=1e-3), None, False)


def test_good_machine_labels_are_used(spec):
    fitted = fit_assisted(spec, POOL[:4], POOL[4:], validation=Validation(TEST), device="cpu")
    assert fitted.log.assisted and fitted.log.assisted_gain > 0
    assert len(fitted.answers) == len(TEST)


def test_bad_machine_labels_leave_no_trace(spec):
    wrong = [replace(e, answers=(Answer(e.context.split()[0], 0),)) for e in POOL[40:]]
    spec = replace(spec, recipe=replace(spec.recipe, epochs=2))
    fitted = fit_assisted(spec, POOL[:40], wrong, validation=Validation(TEST), device="cpu")
    assert fitted.log.assisted is False and fitted.log.assisted_gain <= 0
    plain = fit(spec, POOL[:40], device="cpu").reader.model.state_dict()
    assert all(torch.equal(plain[name], weight) for name, weight in fitted.reader.model.state_dict().items())
