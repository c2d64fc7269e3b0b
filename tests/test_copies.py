import unicodedata

import pytest

from spanloop.core.example import Answer, Example
from spanloop.learner.copies import CopyFinder

PASSAGE = (
    'The café on Mill Lane opened in 1998 and has had three owners since then. Its "seeded rolls" are baked '
    "each morning by Ines Okafor, who learned the trade from her uncle's bakery in Porto. On Sundays the "
    "queue often reaches the old bridge, and by noon the shelves are empty."
)
TEST = Example("1", "Who bakes the rolls?", PASSAGE, (Answer("Ines Okafor", PASSAGE.index("Ines")),))
ELSEWHERE = " ".join(f"word{number}" for number in range(90))


def is_copy(text):
    return any(resemblance.is_copy for _, resemblance in CopyFinder([TEST]).resembling(text))


@pytest.mark.parametrize(
    "copy",
    [
        PASSAGE.upper(),
        unicodedata.normalize("NFD", PASSAGE),
        PASSAGE.replace("'", "\u2019").replace('"', "\u201c"),
        PASSAGE.replace("baked", "ba\u200bked"),
        PASSAGE.replace("learned", "laerned").replace("Okafor", "Okafr"),
        PASSAGE[:-27],
        PASSAGE[45:],
        f"{PASSAGE[70:]} {ELSEWHERE}",
        f"{ELSEWHERE} {PASSAGE} {ELSEWHERE}",
        PASSAGE.replace("1998", "1989"),
    ],
)
def test_a_passage_that_gives_the_answer_away_is_a_copy(copy):
    assert is_copy(copy)


@pytest.mark.parametrize(
    "other",
    [
        PASSAGE.replace("Ines Okafor", "Tom Brandt"),
        PASSAGE.replace("Ines Okafor", "Tom Brandt").replace("1998", "2011"),
        f"Ines Okafor has won a prize. {ELSEWHERE}",
        f"{PASSAGE[-40:]} {ELSEWHERE}",
    ],
)
def test_a_passage_with_another_answer_or_little_in_common_is_none(other):
    assert not is_copy(other)


def test_short_sentences_on_one_subject_are_no_copies():
    known = Example("1", "Which drug?", "Acute kidney injury associated with lithium.")
    finder = CopyFinder([known])
    assert not any(
        one.is_copy or one.is_suspect
        for _, one in finder.resembling("Tenofovir-induced acute kidney injury.")
    )
    assert any(one.is_copy for _, one in finder.resembling("Acute kidney injury asociated with litium."))
