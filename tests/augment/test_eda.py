import os
import subprocess
import sys
from dataclasses import replace

import pytest

from spanloop import Answer, Example, InputError, eda
from spanloop.augment import augment, recommended
from spanloop.core.spec import OPERATIONS

TEXT = "the large ward was closed after floods damaged its roof"
EXAMPLE = Example("q", "What closed the large ward?", TEXT, (Answer("floods", 32),), aliases=("water",))
PLAIN = ("swap", "delete")


def variants(operation):
    found = eda(TEXT, operations=[operation])
    assert len({TEXT, *found}) == 5
    return [variant.split() for variant in found]


def is_subsequence(short, long):
    rest = iter(long)
    return all(word in rest for word in short)


def test_synonym_replaces_a_word_that_is_no_stop_word(wordnet):
    assert "the big" in eda("the large", n_aug=50, operations=["synonym"])
    for words in variants("synonym"):
        (gone,) = set(TEXT.split()) - set(words)
        assert gone not in ("the", "was", "after", "its")


def test_insert_adds_a_synonym(wordnet):
    assert "big the large" in eda("the large", n_aug=50, operations=["insert"])
    assert all(len(words) > 10 and is_subsequence(TEXT.split(), words) for words in variants("insert"))


def test_swap_exchanges_two_words():
    for words in variants("swap"):
        assert sorted(words) == sorted(TEXT.split())
        assert sum(new != old for new, old in zip(words, TEXT.split(), strict=True)) == 2


def test_swap_stays_within_a_sentence():
    assert set(eda("We ran home. They sat down.", n_aug=9, operations=["swap"])) == {
        "We home ran. They sat down.",
        "We ran home. They down sat.",
    }


def test_delete_drops_about_alpha_of_the_words():
    assert all(len(words) < 10 and is_subsequence(words, TEXT.split()) for words in variants("delete"))
    (shorter,) = eda(" ".join([TEXT] * 200), alpha=0.2, n_aug=1, operations=["delete"])
    assert len(shorter.split()) == pytest.approx(1600, abs=60)


@pytest.mark.parametrize("text", ["", " ", "Why?", "1987", "Где лежит верёвка?", "绳子在哪里？"])
def test_text_with_nothing_to_edit_has_no_variants(text, operation):
    assert eda(text, operations=[operation]) == []


@pytest.mark.parametrize(
    "text", ["Wo ist die Katze, und war sie nicht hier?", "Le chat dort dans une pièce."]
)
def test_other_languages_are_left_alone(text, wordnet):
    assert eda(text) == []
    assert augment([replace(EXAMPLE, question=text)], seed=0) == []


def test_a_name_after_an_abbreviation_stays(wordnet):
    found = eda("We saw Dr. Rash and U.S. Patient in stage iv of the large trial.", alpha=1, n_aug=20)
    assert len(found) == 20
    assert all(" Rash " in one and " Patient " in one and " iv " in one for one in found)


def test_a_very_long_passage_with_no_full_stop(operation):
    text = f"{TEXT} " * 3000 + "x" * 100_000 + "1"
    (variant,) = eda(text, n_aug=1, operations=[operation])
    assert variant.endswith("x" * 100_000 + "1")


def test_variants_change_question_and_context_and_get_new_ids():
    found = augment([EXAMPLE], n_aug=3, operations=PLAIN, seed=0)
    assert [variant.id for variant in found] == ["q#eda1", "q#eda2", "q#eda3"]
    for variant in found:
        assert variant.question != EXAMPLE.question
        assert variant.context != EXAMPLE.context
        assert variant.aliases == ("water",)


@pytest.mark.parametrize("answers", [(), None])
def test_unanswerable_and_unlabelled_examples_stay_so(answers):
    (variant,) = augment([replace(EXAMPLE, answers=answers)], n_aug=1, operations=PLAIN, seed=0)
    assert variant.answers == answers


def test_variants_depend_on_the_seed_and_not_on_other_examples():
    alone = augment([EXAMPLE], operations=PLAIN, seed=0)
    assert augment([replace(EXAMPLE, id="other"), EXAMPLE], operations=PLAIN, seed=0)[-len(alone) :] == alone
    assert augment([EXAMPLE], operations=PLAIN, seed=1) != alone


def test_the_defaults_are_the_papers():
    sizes = (100, 500, 2000, 5000, 80_000)
    assert [recommended(size) for size in sizes] == [(0.05, 16), (0.05, 16), (0.05, 8), (0.1, 4), (0.1, 4)]
    assert len(augment([EXAMPLE], operations=PLAIN, seed=0)) == 16


@pytest.mark.parametrize(
    "settings", [{"alpha": 0}, {"alpha": 1.5}, {"n_aug": -1}, {"operations": []}, {"operations": ["shuffle"]}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        eda(TEXT, **settings)


def in_new_process(operations, hash_seed):
    code = f"""
import sys
from spanloop import Answer, Example
from spanloop.augment import augment, eda
print(eda({TEXT!r}, n_aug=12, operations={operations}), augment([{EXAMPLE}], operations={operations}, seed=0))
print("nltk" in sys.modules)
"""
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).splitlines()


def test_swap_and_delete_ignore_the_hash_seed_and_import_no_nltk():
    output = in_new_process(PLAIN, 1)
    assert output == in_new_process(PLAIN, 2)
    assert output[-1] == "False"


@pytest.mark.servers
def test_all_operations_ignore_the_hash_seed(wordnet):
    assert in_new_process(OPERATIONS, 1) == in_new_process(OPERATIONS, 2)
