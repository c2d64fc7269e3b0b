"""A checkpoint that can say "no answer" still can after training on labels that all have one."""

from dataclasses import replace

import pytest
from campaigns import POOL

from spanloop.core.example import Answer, Example, Question
from spanloop.core.prediction import Prediction, Span
from spanloop.core.recipe import TRAINED_ODDS, Recipe
from spanloop.core.spec import Spec, Training
from spanloop.learner import wrong_passages as module
from spanloop.learner.choice import Validation
from spanloop.learner.fit import fit
from spanloop.learner.specs import round_spec
from spanloop.reader.cache import ReaderCache
from spanloop.reader.inference import predict

READER = "deepset/tinyroberta-squad2"


def order(number, question="How much was the lamp?"):
    price = f"{17 * number + 5} dollars"
    return Example(str(number), question, f"It cost {price}, and the lamp is red.", (Answer(price, 8),))


@pytest.mark.parametrize(("odds", "texts"), [(1, ["", "a", "b"]), (3, ["", "a", "b"]), (4, ["a", "", "b"])])
def test_no_answer_comes_first_only_at_the_odds_asked_for(odds, texts):
    prediction = Prediction((Span("a", 0, 0.2), Span("b", 2, 0.1)), 1.0, 2, no_answer=0.7)
    assert [span.text for span in prediction.abstaining_at(odds).spans] == texts


def made(monkeypatch, examples, no_answer=0.9):
    monkeypatch.setattr(
        module, "predict", lambda _, asked, **__: [Prediction((), 0, 0, no_answer)] * len(asked)
    )
    return module.wrong_passages(None, examples, 1 / 6, seed=0)


def test_wrong_passages_only_top_up_the_labels_that_have_no_answer(monkeypatch):
    examples = [order(n, f"How much was lamp {n}?") for n in range(60)]
    pairs = made(monkeypatch, examples)
    assert len(pairs) == 10 and {pair.answers for pair in pairs} == {()}
    assert 0 < sum(pair.context in module.OFF_TOPIC for pair in pairs) < 10
    assert not {(p.question, p.context) for p in pairs} & {(e.question, e.context) for e in examples}
    assert made(monkeypatch, [*examples[:50], *pairs]) == []
    assert made(monkeypatch, examples, no_answer=0.1) == []  # This checkpoint cannot abstain.


def test_a_recurring_question_is_never_put_to_another_passage_of_the_domain(monkeypatch):
    assert {pair.context for pair in made(monkeypatch, list(map(order, range(60))))} <= set(module.OFF_TOPIC)


def test_a_real_checkpoint_abstains_as_loaded_and_after_hard_training(real_data):
    cache, examples = ReaderCache(), list(map(order, range(8)))
    start = cache.start(READER, None, 0)
    spec = round_spec(Training(READER, adaptive=True), start, seed=0, labels=8, warm=False)
    trained = fit(replace(spec, recipe=replace(spec.recipe, blends=(1,))), examples, cache=cache)
    questions = [
        Question("1", "When does the warranty end?", "The cable arrived on Tuesday."),
        order(30).without_answers(),
    ]
    for reader in (start.reader, trained.reader):
        wrong, right = predict(reader, questions)
        assert wrong.text == "" or wrong.confidence < 0.3
        assert right.text == "515 dollars"


def test_a_trained_round_abstains_less_readily_where_that_scores_higher(tiny_model, monkeypatch):
    def doubting(reader, questions):
        """It finds each answer, but thinks "no answer" five times as likely."""
        found = [(gold[q], 0.5 if gold[q] else 0.999) for q in questions]
        return [
            Prediction((Span("", 0, none), Span(text or "x", 0, (1 - none) / 5)), 0, 0, none)
            for text, none in found
        ]

    examples = [replace(e, answers=()) if i % 3 == 0 else e for i, e in enumerate(POOL[:30])]
    gold = {e.without_answers(): "".join(e.gold_texts[:1]) for e in examples}
    monkeypatch.setattr("spanloop.learner.fit.predict", doubting)
    spec = Spec(str(tiny_model), None, None, 0, 0, Recipe(epochs=1, no_answer_odds=TRAINED_ODDS), None, False)
    fitted = fit(spec, examples[:6], validation=Validation(examples[6:]), device="cpu")
    assert fitted.reader.limits.no_answer_odds == fitted.log.no_answer_odds == 10
    assert (
        all(answer.text == gold[question] for question, answer in fitted.answers.items()) and fitted.answers
    )
