"""What a tiny BERT learns from another model's answers."""

from dataclasses import replace

import pytest
import torch
from campaigns import POOL, TEST

from spanloop import Answer
from spanloop.core.prediction import Prediction
from spanloop.core.recipe import SURE_ODDS, Recipe
from spanloop.core.spec import Spec
from spanloop.learner import wrong_passages
from spanloop.learner.assisted import fit_assisted
from spanloop.learner.choice import Validation
from spanloop.learner.fit import fit
from spanloop.learner.student import fit_student, lessons
from spanloop.reader.model import Reader


def test_a_student_keeps_its_teachers_no_answer_for_wrong_passages(spec, tiny_reader, monkeypatch):
    teacher = Reader.load(tiny_reader, "cpu")
    monkeypatch.setattr(
        wrong_passages, "predict", lambda _, asked, **__: [Prediction((), 0, 0, 1)] * len(asked)
    )
    taught = lessons(teacher, [e.without_answers() for e in POOL[:20]], POOL[20:22], seed=0)
    assert len(taught.examples) == 24 and all(example.answers for example in taught.examples)
    limits = fit_student(spec, taught, device="cpu").reader.limits
    assert (len(taught.wrong_passages), limits.abstains, limits.no_answer_odds) == (4, True, SURE_ODDS)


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
