import pytest

from spanloop.campaign.agreement import agreement
from spanloop.core.example import Answer
from spanloop.core.label import Label, settle

SAID = {
    "a": ("answer", (Answer("two weeks", 0),), "page"),
    "b": ("answer", (Answer("two", 0),), "page"),
    "0": ("answer", (), "page"),
    "s": ("skip", (), "page"),
    "f": ("flag", (), "page"),
    "R": ("answer", (), "review"),
}


def labels(letters):
    return [
        Label(i, 1, f"person {i}", SAID[letter][2], *SAID[letter][:2], (), None, False, None, 0)
        for i, letter in enumerate(letters)
    ]


@pytest.mark.parametrize(
    ("said", "wanted", "gold", "needs", "reserve"),
    [
        ("", 1, "", 1, 1),
        ("a", 1, "a", 0, 0),
        ("", 2, "", 2, 3),
        ("a", 2, "a", 1, 2),
        ("ab", 2, "ab", 0, 0),
        ("00", 2, "00", 0, 0),
        ("a0", 2, "", 1, 1),
        ("a0b", 2, "ab", 0, 0),
        ("a00", 2, "00", 0, 0),
        ("a0s", 2, "", 0, 0),
        ("a0", 0, "", 0, 0),
        ("s", 2, "", 0, 0),
        ("as", 2, "a", 0, 0),
        ("af", 2, "", 0, 0),
        ("abR", 2, "R", 0, 0),
    ],
)
def test_what_a_questions_labels_add_up_to(said, wanted, gold, needs, reserve):
    outcome = settle(labels(said), wanted)
    assert ("".join(said[label.id] for label in outcome.gold), outcome.needs, outcome.reserve) == (
        gold,
        needs,
        reserve,
    )


def test_agreement_is_between_the_first_two_people():
    found = agreement([labels(said) for said in ("aa", "ab", "00", "a0b", "a", "aR")])
    assert (found.questions, found.em, found.f1) == (4, 50, pytest.approx((100 + 200 / 3 + 100) / 4))
