"""Every setting of the trainer. A round records them all, so a change of default never changes its model."""

import math
from dataclasses import dataclass, field, replace

DEFAULT_EPOCHS = 2
# For a model that is new to the task, two passes over a few hundred labels are too few steps.
MIN_STEPS = 150
WRONG_PASSAGE_SHARE = 1 / 6
BLENDS = (1, 0.6, 0.3)
# Where no label shows that questions can be unanswerable, a model abstains only when it is this sure. Outside
# their domain, checkpoints put odds of hundreds on "no answer" for questions that have one.
SURE_ODDS = 100_000
NO_ANSWER_ODDS = (SURE_ODDS, 100, 10, 1, 0.1, 0.01)  # Of equals, the earliest is taken.
# A trained model spreads its probability over the edges of long answers, and so abstains too readily.
TRAINED_ODDS = (1, 3, 10, 30)


@dataclass(frozen=True)
class Recipe:
    """The default of a new field must be the value that stored rounds were trained with."""

    epochs: float | None = None  # None: `suited_to` chooses.
    learning_rate: float | None = None  # Of the middle layer. None: `suited_to` chooses.
    batch_size: int = 8  # Windows a step.
    min_steps: int = 0  # Training goes on past `epochs` until it has so many steps,
    max_epochs: float = 8  # but not past so many epochs.
    warm_up: float = 0.1  # The share of the steps in which the rate rises.
    final_rate: float = 0.5  # The share of its peak to which the rate then falls.
    depth_ratio: float = 1.25**6  # Between the rates of the top layer and the bottom one.
    head_ratio: float = 8  # Between the rates of the span head and the middle layer.
    weight_decay: float = 0.01
    max_gradient_norm: float = 1
    average_every: int = 3  # Steps between the weights that are averaged, in the second half of training.
    windows_of_a_kind: int = 2  # An epoch draws so many of a question's windows with the answer, and without.
    answer_tokens: int = 30  # The model may answer with so many tokens, or more if the labels do.
    overlap_tokens: int = 128  # Neighbouring windows share so many tokens, or the longest answer's.
    warm: bool = False  # The model goes on from an earlier round, and sees only some of the labels.
    replayed_per_new: int = 2  # The old labels that a warm round sees for each new one.
    # The shares of the way from the starting weights to the trained ones, among which a round chooses.
    blends: tuple[float, ...] = ()
    wrong_passage_share: float = 0  # Unanswerable examples are made until they are this share of the labels.
    no_answer_odds: tuple[float, ...] = ()  # What a round chooses among. See `Limits`.
    # For long documents. They are left out of a recipe's text, which names the files of saved studies.
    hard_windows: bool = field(default=False, repr=False)  # Train on the windows that fool the model.
    sieves: bool = field(default=False, repr=False)  # Learn which windows need not be read.

    def adaptive(self, hidden_size: int, labels: int) -> "Recipe":
        """Train a checkpoint that answers questions hard, and let the round choose how much of that to keep.

        Few labels get small batches, since it is the number of steps that adapts a model.
        """
        return replace(
            self,
            epochs=DEFAULT_EPOCHS,
            learning_rate=suited_learning_rate(hidden_size, answers_questions=False),
            batch_size=4 if labels < 600 else 8,
            min_steps=75,
            max_epochs=3,
            blends=BLENDS,
        )

    @classmethod
    def for_machine_labels(cls, hidden_size: int, epochs: float) -> "Recipe":
        """Train hard on a model's answers to the pool, of which there are many."""
        rate = suited_learning_rate(hidden_size, answers_questions=False)
        steps = round(MIN_STEPS * epochs)
        return cls(epochs, rate, batch_size=16, min_steps=steps, max_epochs=3 * epochs, sieves=True)

    def suited_to(self, hidden_size: int, answers_questions: bool) -> "Recipe":
        """Fill in the epochs and the learning rate for a checkpoint, where they are not given."""
        recipe = self
        if recipe.epochs is None:
            recipe = replace(recipe, epochs=DEFAULT_EPOCHS, min_steps=0 if answers_questions else MIN_STEPS)
        if recipe.learning_rate is None:
            recipe = replace(recipe, learning_rate=suited_learning_rate(hidden_size, answers_questions))
        return recipe

    def steps(self, windows: int) -> int:
        """The length of training on so many windows an epoch. Call `suited_to` first."""
        assert self.epochs is not None
        per_epoch = windows / self.batch_size
        return math.ceil(max(self.epochs * per_epoch, min(self.min_steps, self.max_epochs * per_epoch)))


def suited_learning_rate(hidden_size: int, answers_questions: bool) -> float:
    """Choose a rate: narrow models need larger steps, and one that knows the task needs smaller ones."""
    if hidden_size <= 512:
        rate = 2.2e-4
    elif hidden_size <= 768:
        rate = 5e-5
    else:
        rate = 2e-5
    return rate * 0.3 if answers_questions else rate
