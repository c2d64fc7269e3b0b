import os
import subprocess
import sys
from collections import Counter

import pytest

from spanloop.core.example import digest
from spanloop.demo.sample import clinic_notes, referral_letters

samples = pytest.mark.parametrize("sample", [clinic_notes, referral_letters])


@samples
def test_every_answer_is_whole_words_at_its_offset(sample):
    for example in sample(200, seed=0):
        (answer,) = example.answers
        assert example.context[answer.start : answer.end] == answer.text
        assert example.context[answer.start - 1] == " "
        assert not example.context[answer.end].isalnum()


@samples
def test_each_text_has_four_to_six_different_questions(sample):
    examples = sample(200, seed=0)
    counts = Counter(example.context for example in examples)
    assert len(counts) == 200
    assert set(counts.values()) == {4, 5, 6}
    assert len({(example.context, example.question) for example in examples}) == len(examples)


@samples
def test_another_process_makes_the_same_sample(sample):
    code = f"""
from spanloop.demo import sample
from spanloop.core.example import digest
print(digest(sample.{sample.__name__}(20, seed=3)))
"""
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert output.strip() == digest(sample(20, seed=3))


def test_seeds_and_kinds_share_no_id_or_text():
    examples = [*clinic_notes(100, seed=0), *clinic_notes(100, seed=1), *referral_letters(100, seed=0)]
    assert len({example.id for example in examples}) == len(examples)
    assert len({example.context for example in examples}) == 300


def test_letters_ask_other_questions_than_notes():
    notes, letters = clinic_notes(200, seed=0), referral_letters(200, seed=0)
    assert {example.question for example in notes}.isdisjoint(example.question for example in letters)
