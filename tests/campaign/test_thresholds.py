import numpy as np
import pytest
from invented import add_rounds

from spanloop.campaign.thresholds import are_too_few, promise, tally
from spanloop.core.prediction import Span
from spanloop.core.review import Thresholds
from spanloop.demo.sample import clinic_notes


def overconfident(rng, questions):
    """A model whose answers are right less often than it says."""
    log_odds = rng.normal(3, 3, questions)
    return 1 / (1 + np.exp(-log_odds)), rng.random(questions) < 0.97 / (1 + np.exp(-0.6 * log_odds))


def test_a_threshold_from_a_hundred_labels_mostly_holds_on_new_questions():
    rng = np.random.default_rng(0)
    confidences, right = overconfident(rng, 50_000)
    reached = []
    for _ in range(100):
        threshold = promise(tally(["a"] * 100, *overconfident(rng, 100)), 0.85).thresholds.span
        if threshold is not None:
            reached.append(right[confidences >= threshold].mean())
    assert len(reached) > 60
    assert np.mean(np.array(reached) >= 0.85) >= 0.8


def test_spans_and_abstentions_are_judged_apart():
    found = promise(tally(["a"] * 60 + [""] * 40, [0.99] * 100, np.arange(100) < 70), 0.9)
    assert (found.answered, found.abstained, found.thresholds.no_answer) == (0.6, 0, None)
    assert not found.thresholds.needs_review(Span("a", 0, 0.99))
    assert found.thresholds.needs_review(Span("a", 0, 0.5))
    assert found.thresholds.needs_review(Span("", 0, 0.99))


@pytest.mark.parametrize(("questions", "too_few"), [(0, True), (9, True), (12, True), (60, False)])
def test_a_few_right_answers_promise_nothing(questions, too_few):
    counts = tally(["a"] * questions, [0.99] * questions, np.ones(questions, dtype=bool))
    assert (promise(counts, 0.95).thresholds == Thresholds()) == too_few
    assert are_too_few(counts, 0.95)
    assert not are_too_few(tally(["a"] * 60, [0.99] * 60, np.arange(60) < 30), 0.95)


def test_the_threshold_follows_the_precision_in_the_file(unstarted):
    unstarted.write("test.jsonl", clinic_notes(50, seed=1))
    champion = add_rounds(unstarted, 70).status()["champion"]
    assert 0.1 < champion["threshold"] <= 0.9 and champion["coverage"] == pytest.approx(0.7, abs=0.01)
    champion = unstarted.set(champion={"precision": "60%"}).status()["champion"]
    assert champion["threshold"] <= 0.1 and "100% of the questions at 60% precision" in champion["sentence"]
    assert "too few to promise" in unstarted.set(champion={"precision": 0.999}).ok("status")
