"""Training settings."""

import math
from dataclasses import dataclass

DEFAULT_EPOCHS = 2
# Two passes over a few hundred labels are too few steps to learn the task.
MIN_STEPS = 150
MAX_EPOCHS = 8


@dataclass(frozen=True)
class Recipe:
    epochs: float | None = None  # None: two, or more where that is too few steps for a model new to the task.
    learning_rate: float | None = None  # None: one that suits the checkpoint.
    batch_size: int = 8  # Windows a step.
    warm: bool = False  # The model goes on from an earlier round, and sees only some of the labels.

    def steps(self, windows: int, answers_questions: bool = False) -> int:
        per_epoch = windows / self.batch_size
        if self.epochs is not None or answers_questions:
            return math.ceil((self.epochs or DEFAULT_EPOCHS) * per_epoch)
        return math.ceil(max(DEFAULT_EPOCHS * per_epoch, min(MIN_STEPS, MAX_EPOCHS * per_epoch)))


def suited_learning_rate(hidden_size: int, answers_questions: bool) -> float:
    """Narrow models need larger steps than wide ones, and one that knows the task needs smaller ones."""
    rate = 2.2e-4 if hidden_size <= 512 else 5e-5 if hidden_size <= 768 else 2e-5
    return rate * 0.3 if answers_questions else rate
