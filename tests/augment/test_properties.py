"""What every operation must leave alone, on generated text and on real passages."""

import re
from pathlib import Path
from random import Random

from spanloop import Answer, Example, read_examples
from spanloop.augment import augment, eda

ORDINARY = ["the", "a", "of", "was", "ward", "closed", "river", "doctor", "quickly", "large", "floods"]
KEPT = ["not", "no", "never", "without", "isn't", "what", "which", "how", "NASA"]
KEPT += ["five", "twenty", "third", "2019", "2.5", "1,200", "40%", "K-9"]
OTHER = ["Paris", "Closed", "naïve", "верёвка", "水", "🙂", "e\u0301te", "e.g.", "&", "—"]
FORMS = ["{}"] * 10 + ["{},", "{}.", "{}?", "({})", '"{}"', "{};"]
SPACES = [" "] * 12 + ["  ", "\n", "\r\n", "\t", "\xa0"]


def generated(count):
    """Examples whose answers begin and end anywhere: within words, overlapping, at the very ends."""
    rng = Random(0)

    def text(length):
        words = (rng.choice(rng.choice([ORDINARY, ORDINARY, ORDINARY, KEPT, OTHER])) for _ in range(length))
        return "".join(rng.choice(FORMS).format(word) + rng.choice(SPACES) for word in words).strip()

    for number in range(count):
        context = text(rng.randint(1, 60))
        starts = [rng.choice([0, rng.randrange(len(context))]) for _ in range(rng.randint(1, 3))]
        answers = tuple(Answer(context[start : start + rng.randint(1, 25)], start) for start in starts)
        yield Example(str(number), text(rng.randint(1, 12)), context, answers)


def pairs(examples, operation, alpha=0.3):
    originals = {example.id: example for example in examples}
    variants = augment(list(originals.values()), alpha=alpha, n_aug=3, operations=[operation], seed=0)
    assert len(variants) >= len(originals) / 2
    return [(originals[variant.id.rpartition("#")[0]], variant) for variant in variants]


def text_pairs(operation):
    for original, variant in pairs(generated(150), operation):
        yield original.question, variant.question
        yield original.context, variant.context


def assert_answers_kept(original, variant):
    assert variant.gold_texts == original.gold_texts
    for before, after in zip(original.answers, variant.answers, strict=True):
        assert variant.context[after.start : after.end] == after.text
        # The same occurrence, and not only the same text: punctuation is never added or removed.
        assert marks(variant.context[: after.start]) == marks(original.context[: before.start])


def marks(text):
    return re.sub(r"[A-Za-z ]", "", text)


def test_answers_keep_their_text_and_true_offsets(operation):
    for alpha in (0.1, 1):
        for original, variant in pairs(generated(150), operation, alpha):
            assert_answers_kept(original, variant)


def test_numbers_negations_and_question_words_stay_in_order(operation):
    kept = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, KEPT))})(?![\w-])")
    for before, after in text_pairs(operation):
        assert kept.findall(after) == kept.findall(before)


def test_punctuation_digits_line_breaks_and_other_scripts_stay(operation):
    for before, after in text_pairs(operation):
        assert marks(after) == marks(before)


def test_case_is_kept(operation):
    text = "Floods closed the large bridge near Paris. Doctors from NASA gave help."
    variants = eda(text, alpha=0.5, n_aug=20, operations=[operation])
    assert len(variants) == 20
    for variant in variants:
        assert re.fullmatch(r"[A-Z][a-z ]+ Paris\. [A-Z][a-z ]+ NASA [a-z ]+\.", variant)
    shouted = eda(text.upper(), operations=[operation])
    assert shouted
    assert all(variant.isupper() for variant in shouted)


def test_hard_texts(operation):
    examples = list(read_examples(Path(__file__).parents[1] / "data/inputs/eda_hard_text.jsonl"))
    for original, variant in pairs(examples, operation):
        assert_answers_kept(original, variant)
        assert original.id != "ed3"  # Russian
        if original.id == "ed4":
            assert re.fullmatch(r"Which .*isn't rated .*2\.5 bar\?", variant.question)
        else:
            assert variant.question == original.question


def test_real_passages(operation, real_data):
    for original, variant in pairs(list(read_examples(real_data / "squad-dev.json.gz"))[::100], operation):
        assert_answers_kept(original, variant)
        assert marks(variant.context) == marks(original.context)
