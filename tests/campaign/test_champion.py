import pytest
from invented import add_rounds

from spanloop.campaign.champion import choose_champion
from spanloop.demo.sample import clinic_notes, referral_letters


@pytest.mark.parametrize(
    ("scores", "champion"),
    [
        ([(50, 50), (60, 60)], 2),
        ([(60, 50), (59.6, 49.6)], 2),  # Lower, but within the noise.
        ([(60, 50), (55, 50)], 1),
        ([(60, 50), (70, 40)], 1),  # Worse on the unseen set.
        ([(60, 50), (59.6, 50), (59.2, 50), (58.8, 50), (58.4, 50)], 3),  # Small losses add up.
        ([(60, 50), (50, 50), (60, 50)], 3),
    ],
)
def test_the_champion_is_the_newest_model_not_shown_worse_than_the_best(unstarted, scores, champion):
    unstarted.write("test.jsonl", clinic_notes(130, seed=1)[:500])
    unstarted.write("letters.jsonl", referral_letters(130, seed=2)[:500])
    unstarted.set(unseen={"letters": "letters.jsonl"})
    add_rounds(unstarted, *({"test": test, "letters": letters} for test, letters in scores))
    choice = choose_champion(unstarted.state().curve.scored)
    assert choice.champion.round.number == champion
    assert [reason.startswith("Promoted") for reason in choice.reasons.values()][champion - 1]
