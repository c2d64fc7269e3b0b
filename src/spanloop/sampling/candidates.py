"""What a strategy sees. It holds no answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spanloop.core.example import Question
from spanloop.core.prediction import Prediction

Predict = Callable[[Sequence[Question]], list[Prediction]]


@dataclass(frozen=True)
class Candidates:
    """Questions drawn from the pool, in random order. Texts and predictions cost nothing until used."""

    keys: np.ndarray
    contexts: np.ndarray  # The key of each candidate's context.
    asked: np.ndarray  # How many training questions each candidate's context has had.
    size: int  # How many of them the batch will take.
    competence: float | None  # The model's test F1, from 0 to 100, where it is known.
    rng: np.random.Generator
    fetch: Callable[[Sequence[int]], list[Question]]
    predict: Predict

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def questions(self) -> list[Question]:
        return self.fetch(self.keys.tolist())

    @cached_property
    def predictions(self) -> list[Prediction]:
        return self.predict(self.questions)
