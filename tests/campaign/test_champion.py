from dataclasses import replace

import numpy as np
import pytest
from invented import add_rounds

from spanloop.campaign.champion import MOST_ALLOWANCE, allowance, choose_champion
from spanloop.campaign.kinds import UNANSWERABLE, kind_scores
from spanloop.core.example import Answer, Example, question_key
from spanloop.demo.sample import clinic_notes, referral_letters
from spanloop.ledger.rounds import Score


@pytest.mark.parametrize(
    ("scores", "champion"),
    [
        ([(50, 50), (60, 60)], 2),
        ([(60, 50), (60, 49.6)], 2),  # Lower on the unseen set, but within the noise.
        ([(60, 50), (59.2, 50)], 1),  # So large a test set outweighs what more labels usually bring.
        ([(60, 50), (55, 50)], 1),
        ([(60, 50), (70, 40)], 1),  # Worse on the unseen set.
        ([(60, 50), (50, 50), (60, 50)], 3),
    ],
)
def test_the_champion_is_the_newest_model_that_is_likelier_better_than_the_best(unstarted, scores, champion):
    unstarted.write("test.jsonl", clinic_notes(130, seed=1)[:500])
    unstarted.write("letters.jsonl", referral_letters(130, seed=2)[:500])
    unstarted.set(unseen={"letters": "letters.jsonl"})
    add_rounds(unstarted, *({"test": test, "letters": letters} for test, letters in scores))
    choice = choose_champion(unstarted.state().curve.scored)
    assert choice.champion.round.number == champion
    assert [reason.startswith("Promoted") for reason in choice.reasons.values()][champion - 1]


def test_a_small_test_set_does_not_let_a_far_worse_model_through(unstarted):
    unstarted.write("test.jsonl", clinic_notes(8, seed=1)[:9])
    choice = choose_champion(add_rounds(unstarted, 100, 77).state().curve.scored)
    assert choice.champion.round.number == 1
    assert "22.2 F1" in list(choice.reasons.values())[1]


def test_more_labels_count_for_more_the_less_the_test_set_can_tell():
    assert 0 < allowance(150, 100, error=0.5) < allowance(150, 100, error=2) < MOST_ALLOWANCE
    assert allowance(150, 100, error=14) == MOST_ALLOWANCE
    assert allowance(100, 100, error=14) == allowance(80, 100, error=14) == 0


@pytest.mark.parametrize(
    ("kind", "after", "champion"),
    [('"when" questions', 0, 1), ('"when" questions', 70, 2), (UNANSWERABLE, 0, 2)],
)
def test_a_higher_mean_does_not_make_up_for_a_lost_kind_of_question(unstarted, kind, after, champion):
    points = add_rounds(unstarted, 40, 80).state().curve.scored
    choice = choose_champion(points, lambda point: {kind: np.full(10, 90 if point is points[0] else after)})
    assert choice.champion.round.number == champion


def test_kinds_of_question_are_named_without_their_text():
    examples = [Example("1", "When did Ada leave?", f"At {n}.", (Answer(str(n), 3),)) for n in range(5)]
    examples += [Example("2", f"Why not {n}?", "Nothing.", ()) for n in range(5)]
    kinds = kind_scores(examples, {str(question_key(e)): ("0", 0.5) for e in examples}, None)
    assert {kind: scores.mean() for kind, scores in kinds.items()} == {
        "questions with an answer": 20,
        "recurring question 1": 20,
        '"when" questions': 20,
        UNANSWERABLE: 0,
    }


def test_a_model_must_not_lose_what_the_sitting_champion_can_do(unstarted):
    points = add_rounds(unstarted, 80, 78, 78).state().curve.scored
    on_kind = dict(zip((point.round.id for point in points), (30, 90, 30), strict=True))
    points = [
        replace(p, scores={"test": Score({"f1": 80 - i / 2}, [i, -i] * 4)})
        for i, p in zip((0, 1.9, 2), points, strict=True)
    ]
    choice = choose_champion(points, lambda point: {"some": np.full(10, on_kind[point.round.id])})
    assert choice.champion.round.number == 2
