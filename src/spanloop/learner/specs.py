"""From the user's settings to a round's spec, and the seeds of its random steps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from spanloop.augment import recommended
from spanloop.core.example import Example, short_hash
from spanloop.core.spec import EdaSettings, Spec, Training
from spanloop.reader.cache import StartingModel


def step_seed(seed: int, step: Literal["sample", "train"], batches: int) -> int:
    """Derive the seed for choosing or for training, once there are so many training batches."""
    return short_hash(seed, step, batches) % 2**32


def round_spec(
    training: Training,
    start: StartingModel,
    *,
    seed: int,
    labels: int,
    warm: bool,
    test: Sequence[Example],
) -> Spec:
    """Fill in every default, for a round on so many labels. A `warm` one has a parent."""
    reader = start.reader
    recipe = training.recipe.suited_to(reader.model.config.hidden_size, reader.answers_questions or warm)
    return Spec(
        checkpoint=training.checkpoint,
        revision=start.revision,
        max_length=training.max_length or reader.windower.max_length,
        head_seed=start.head_seed,
        seed=seed,
        recipe=replace(recipe, warm=warm),
        eda=_filled_in(training.eda, labels) if training.eda else None,
        # With no training labels to go by, the test set says whether "no answer" is an option.
        abstains=not labels and any(not example.gold_texts for example in test),
    )


def _filled_in(eda: EdaSettings, labels: int) -> EdaSettings:
    alpha, n_aug = recommended(labels)
    return EdaSettings(eda.alpha or alpha, eda.n_aug or n_aug, eda.operations)
