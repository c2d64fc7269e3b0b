"""Choose a setting of a model on test questions, without flattering its score on them.

The questions are split into two halves that share no passage. Each half is answered with the setting that the
other half chose. The model itself gets the setting that all the questions choose.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from spanloop.core.evaluation import question_scores
from spanloop.core.example import Example, Question, passage_key, question_key
from spanloop.core.prediction import Prediction

MOST_QUESTIONS = 200  # More would cost much time, and hardly ever change the choice.

# Picks one of the options, given a way to get any option's F1.
Picker = Callable[[Sequence[float], Callable[[float], float]], float]


@dataclass(frozen=True)
class Validation:
    """Labelled questions that the model is not trained on."""

    examples: Sequence[Example] = ()
    language: str | None = None


@dataclass(frozen=True)
class ChosenSetting:
    option: float
    f1: dict[float, float]  # By option that was tried. These are the scores that chose.
    answers: dict[Question, Prediction]  # Each from an option that was chosen without that question.


def best(options: Sequence[float], f1: Callable[[float], float]) -> float:
    """Pick the option with the highest F1, and the earliest of equals."""
    return max(options, key=f1)


def last_before_a_drop(options: Sequence[float], f1: Callable[[float], float]) -> float:
    """Go through the options for as long as each is no worse than the one before. The rest is never tried."""
    chosen = options[0]
    for option in options[1:]:
        if f1(option) < f1(chosen):
            break
        chosen = option
    return chosen


def choose(
    options: Sequence[float],
    pick: Picker,
    answer: Callable[[float, Sequence[Question]], list[Prediction]],
    validation: Validation,
) -> ChosenSetting:
    """Choose among the options. `answer` is called at most once for each."""
    if len(options) == 1 or not validation.examples:
        return ChosenSetting(pick(options, lambda option: 0), {}, {})
    examples = sorted(validation.examples, key=question_key)[:MOST_QUESTIONS]
    questions = [example.without_answers() for example in examples]
    predictions: dict[float, list[Prediction]] = {}
    scores: dict[float, np.ndarray] = {}

    def f1(rows: np.ndarray, option: float) -> float:
        if option not in scores:
            predictions[option] = answer(option, questions)
            texts = [prediction.text for prediction in predictions[option]]
            scores[option] = question_scores(examples, texts, validation.language)[:, 1]
        return round(float(scores[option][rows].sum()), 6)

    halves = _halves(examples)
    by_other_half = [pick(options, partial(f1, halves != half)) for half in (0, 1)]
    chosen = pick(options, partial(f1, np.ones(len(examples), dtype=bool)))
    answers = {
        question: predictions[by_other_half[half]][row]
        for row, (question, half) in enumerate(zip(questions, halves, strict=True))
    }
    return ChosenSetting(chosen, {option: float(found.mean()) for option, found in scores.items()}, answers)


def _halves(examples: Sequence[Example]) -> np.ndarray:
    """Give each example a 0 or a 1, by its passage. The questions on a single passage take turns."""
    passages, places = np.unique([passage_key(example.context) for example in examples], return_inverse=True)
    return (places if len(passages) > 1 else np.arange(len(examples))) % 2
