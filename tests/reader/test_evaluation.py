import gzip
import json

import numpy as np
import pytest

from spanloop import read_examples
from spanloop.core.evaluation import question_scores, summarise
from spanloop.core.example import Answer, Example
from spanloop.core.metrics import coverage_at_precision, interval, resampled_means, score_answer


def labelled(context, *answers):
    return Example("id", "Why?", context, tuple(Answer(text, context.index(text)) for text in answers))


def test_published_predictions_get_the_official_scores(real_data):
    examples = read_examples(real_data / "squad-dev.json.gz")
    predictions = json.loads(
        gzip.decompress((real_data / "squad-dev.bert-ensemble.predictions.json.gz").read_bytes())
    )
    scores = question_scores(examples, [predictions[example.id] for example in examples])
    assert scores.mean(axis=0).round(4).tolist() == [86.2062, 92.1956]


@pytest.mark.parametrize(
    ("predicted", "golds", "expected"),
    [
        ("The  Old Mill!", ["old mill"], (100, 100)),
        ("old mill", ["barn", "old stone mill"], (0, 80)),
        ("mill mill", ["mill pond"], (0, 50)),
        ("well-known", ["well known"], (0, 0)),
        ("“mill”", ["mill"], (0, 0)),  # The official script strips ASCII punctuation only.
        ("", ["mill"], (0, 0)),
        ("", ["the", "mill"], (0, 0)),
        ("", [], (100, 100)),
        ("mill", [], (0, 0)),
    ],
)
def test_answers_are_normalised_as_in_the_official_script(predicted, golds, expected):
    assert score_answer(predicted, golds) == expected


@pytest.mark.parametrize(
    ("context", "gold", "predicted", "f1"),
    [
        ("里面存放着三百袋大米。", "三百袋大米", "三百袋。", 75),
        ("橋は杉の丸太でできています。", "杉の丸太", "丸太", 200 / 3),
        ("แมวกินปลา", "ปลา", "กินปลา", 200 / 3),
        ("会议于2019年在北京举行。", "2019年", "2019", 200 / 3),
        ("The city that the old maps call 北京 lies far to the north.", "北京", "北", 0),
    ],
)
def test_scripts_without_spaces_are_scored_by_character(context, gold, predicted, f1):
    assert question_scores([labelled(context, gold)], [predicted])[0] == pytest.approx([0, f1])


@pytest.mark.parametrize(
    ("language", "gold", "predicted", "scores"),
    [
        (None, "الخبز", "الخبز،", (100, 100)),
        (None, "गेहूँ", "गेहूँ।", (100, 100)),
        (None, "старый мост", "«старый мост»", (100, 100)),
        (None, "보리쌀", "보리쌀이", (0, 600 / 7)),
        (None, "해운대 축제", "《해운대》축제", (100, 100)),
        (None, "der Bach", "Bach", (0, 200 / 3)),  # Latin letters do not tell the language.
        ("de", "der Bach", "„Bach“", (100, 100)),
        ("de", "Vitamin A", "Vitamin", (0, 200 / 3)),
        ("es", "los molinos", "¡molinos!", (100, 100)),
        ("vi", "những con mèo", "con mèo", (100, 100)),
        ("ar", "الخبز", "خبز", (100, 100)),
        ("fr", "le moulin", "« moulin »", (0, 200 / 3)),  # No official script lists its articles.
    ],
)
def test_other_languages_are_scored_as_by_mlqa_and_korquad(language, gold, predicted, scores):
    assert question_scores([labelled(gold, gold)], [predicted], language)[0] == pytest.approx(scores)


def test_a_missing_answer_scores_nothing_even_where_there_is_none():
    assert question_scores([labelled("a mill")] * 2, [None, ""]).tolist() == [[0, 0], [100, 100]]


def test_unanswerable_questions_are_reported_apart():
    examples = [labelled("old mill", "old mill"), *[labelled("old barn")] * 3]
    summary = summarise(examples, question_scores(examples, ["mill", "", "", "barn"]))
    assert summary["em"] == 50
    assert summary["f1_never_answering"] == 75
    assert summary["em_answerable"] == 0
    assert (summary["f1_answerable"], summary["f1_unanswerable"]) == pytest.approx((200 / 3, 200 / 3))
    assert "f1_never_answering" not in summarise(examples[:1], np.zeros((1, 2)))


def test_intervals_resample_contexts():
    values = np.random.default_rng(0).normal(50, 10, 100)
    low, high = interval(values, range(100))
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 10, rel=0.1)
    # Nine more questions on each context, with the same scores, are no new evidence.
    assert interval(values.repeat(10), np.arange(100).repeat(10)) == pytest.approx((low, high))


def test_resampled_columns_stay_paired():
    values = np.random.default_rng(0).normal(size=50)
    means = resampled_means(np.stack([values, values + 1], axis=1), np.arange(50) // 3)
    assert means[:, 0].std() > 0.05
    assert means[:, 1] - means[:, 0] == pytest.approx(1)


def test_coverage_is_the_largest_share_that_is_precise_enough():
    confidences = np.arange(20.0)[::-1]
    right = np.array([False] + [True] * 9 + [False] * 10)
    assert coverage_at_precision(confidences, right) == 0.5
    assert coverage_at_precision(-confidences, right) == 0
