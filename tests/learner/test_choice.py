"""A choice of settings does not flatter the score that is reported."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from campaigns import POOL, TEST

from spanloop.core.example import Answer, Example
from spanloop.core.prediction import Prediction, Span
from spanloop.core.spec import Training
from spanloop.learner.choice import MOST_QUESTIONS, Validation, best, choose, last_before_a_drop
from spanloop.learner.fit import fit
from spanloop.learner.specs import round_spec
from spanloop.ledger import rounds as ledger_rounds
from spanloop.reader.cache import ReaderCache

EXAMPLES = [
    Example(str(n), f"Which {n}?", f"right wrong {n // 2}", (Answer("right", 0),)) for n in range(300)
]


def says(right):
    return Prediction((Span("right" if right else "wrong", 0, 0.5),), 1.0, 3)


def f1(choice):
    return 100 * np.mean([answer.text == "right" for answer in choice.answers.values()])


def test_options_that_are_all_equal_score_no_better_for_being_chosen():
    rng = np.random.default_rng(0)

    def guess(option, questions):
        return [says(rng.random() < 0.5) for _ in questions]

    choices = [choose(range(6), best, guess, Validation(EXAMPLES[:40])) for _ in range(100)]
    assert np.mean([choice.f1[choice.option] for choice in choices]) > 58
    assert np.mean(list(map(f1, choices))) == pytest.approx(50, abs=2.5)


def test_each_half_is_answered_by_the_others_choice_and_passages_stay_whole():
    def knows_one_passage(option, questions):
        return [says(question.context.endswith(str(option))) for question in questions]

    assert f1(choose([0, 1], best, knows_one_passage, Validation(EXAMPLES[:4]))) == 0


@pytest.mark.parametrize(("good", "tried"), [(1, {1, 0.6}), (0.6, {1, 0.6, 0.3})])
def test_milder_blends_are_tried_only_while_they_do_no_worse(good, tried):
    def answer(option, questions):
        assert len(questions) == MOST_QUESTIONS
        return [says(option == good) for _ in questions]

    choice = choose([1, 0.6, 0.3], last_before_a_drop, answer, Validation(EXAMPLES))
    assert (choice.option, set(choice.f1), f1(choice)) == (good, tried, 100)


def test_a_blend_lies_between_the_start_and_the_hard_trained_model(tiny_reader):
    cache = ReaderCache()
    start = cache.start(str(tiny_reader), None, 0)
    spec = round_spec(Training(str(tiny_reader), adaptive=True), start, seed=0, labels=8, warm=False)
    chosen = fit(spec, POOL[:8], validation=Validation(TEST), cache=cache)
    assert chosen.log.blend in spec.recipe.blends and len(chosen.answers) == len(TEST)

    hard, mild = (
        fit(
            spec, POOL[:8], earlier=replace(chosen.log, blend=share), cache=cache
        ).reader.model.qa_outputs.weight
        for share in (1, 0.3)
    )
    before = start.reader.model.qa_outputs.weight
    assert not torch.equal(hard, before)
    assert torch.allclose(mild, before + 0.3 * (hard - before), atol=1e-6)


def test_the_score_of_a_round_is_that_of_the_fair_answers_also_after_a_rebuild(project, tiny_reader):
    project.set(model={"name": str(tiny_reader), "epochs": None}, stop={"max_labels": 10}).ok("run")
    rounds = project.status()["rounds"]
    assert rounds[1]["blend"] in (1, 0.6, 0.3)
    with project.open() as campaign, campaign.ledger.read() as db:
        curve = campaign.state().curve
        fair = ledger_rounds.choice_answers(db, curve.latest.id)
        assert fair == ledger_rounds.predictions(db, curve.latest.id, curve.sets["test"].identity) != {}
    shutil.rmtree(project.folder / "workspace" / "models")
    assert "training it again" in project.ok("promote", "--round", 1)
    assert [row["f1"] for row in project.status()["rounds"]] == [row["f1"] for row in rounds]


@pytest.mark.parametrize("setting", [{"epochs": 2}, {"learning_rate": 1e-5}, {"recipe": "fixed"}])
def test_the_file_can_fix_the_recipe(unstarted, setting):
    assert unstarted.set(model={"epochs": None}).state().config.training.adaptive
    assert not unstarted.set(model=setting).state().config.training.adaptive
