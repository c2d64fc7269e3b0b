import unicodedata

import pytest

from spanloop.core.example import Answer, Example, Question
from spanloop.learner.copies import CopyFinder
from spanloop.learner.edits import Originals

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
        PASSAGE.replace("by Ines", "bt Ines").replace("Ines", "Ins"),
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


@pytest.mark.parametrize(
    ("passage", "answer", "typed"),
    [
        (PASSAGE, "the old bridge", "thw old bridge"),
        ("河边的老仓库里存放着三百袋大米和一些农具。", "三百袋大米", "三百代大米"),
    ],
)
def test_a_typo_in_a_short_word_of_the_answer_makes_no_other_passage(passage, answer, typed):
    finder = CopyFinder([Example("1", "What?", passage, (Answer(answer, passage.index(answer)),))])
    assert any(one.is_copy for _, one in finder.resembling(passage.replace(answer, typed)))


LEASE = "本合同的承租人是{}伟。每月租金为{}千元。租金应在每月月初支付给出租人。"
LETTER = (
    "Dear Anna Berg, after the yearly review of your policy, the premium will increase by {} from next month."
)


@pytest.mark.parametrize(
    ("before", "after", "is_edit"),
    [
        (LETTER.format("$15"), LETTER.format("$15").replace("yearly", "yeerly"), True),
        (LETTER.format("$15"), LETTER.format("$15").replace("Dear", "Daer").replace(",", ""), True),
        (LETTER.format("$15"), LETTER.format("$15").replace("increase", "decrease"), False),
        (LETTER.format("$15"), LETTER.format("$15").replace("Anna", "Anne"), False),
        (LETTER.format("$15"), LETTER.format("$15").replace("will", "will not"), False),
        (LETTER.format("$1.50"), LETTER.format("$150"), False),
        (LETTER.format("+4%"), LETTER.format("-4%"), False),
        (LETTER.format("€90"), LETTER.format("$90"), False),
        (LETTER.format("thirty dollars"), LETTER.format("thirty five thousand dollars"), False),
        (LETTER.format("50 mg"), LETTER.format("50 mcg"), False),
        (LETTER.format("the ABC rate"), LETTER.format("the NBC rate"), False),
        (LEASE.format("张", "三"), LEASE.format("王", "三"), False),
        (LETTER.format("a tenth"), "The premium will increase.", False),
    ],
)
def test_a_row_under_a_new_id_is_an_edit_only_if_it_says_the_same(before, after, is_edit):
    originals = Originals([Question("jan", "What changes?", before)])
    assert bool(originals.of(Example("feb", "What changes?", after))) == is_edit


def test_a_row_under_the_same_id_may_lose_numbers_but_not_change_them():
    originals = Originals([Question("1", "When?", PASSAGE), Question("2", "What?", LEASE.format("张", "三"))])
    assert originals.of(Example("1", "When when?", PASSAGE[PASSAGE.index("and has") :]))
    assert not originals.of(Example("1", "When?", PASSAGE.replace("1998", "$1998")))
    assert not originals.of(Example("2", "What?", LEASE.format("王", "八")))


def test_short_sentences_on_one_subject_are_no_copies():
    known = Example("1", "Which drug?", "Acute kidney injury associated with lithium.")
    finder = CopyFinder([known])
    assert not any(
        one.is_copy or one.is_suspect
        for _, one in finder.resembling("Tenofovir-induced acute kidney injury.")
    )
    assert any(one.is_copy for _, one in finder.resembling("Acute kidney injury asociated with litium."))
