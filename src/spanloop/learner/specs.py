"""From the user's settings to a round's spec, and the seeds of its random steps."""

from dataclasses import replace
from typing import Literal

from spanloop.augment import recommended
from spanloop.core.example import short_hash
from spanloop.core.recipe import NO_ANSWER_ODDS, TRAINED_ODDS, WRONG_PASSAGE_SHARE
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
) -> Spec:
    """Fill in every default, for a round on so many labels. A `warm` one has a parent."""
    reader = start.reader
    recipe, hidden_size = training.recipe, reader.model.config.hidden_size
    if not labels:
        recipe = replace(recipe, no_answer_odds=NO_ANSWER_ODDS)
    elif reader.answers_questions:
        recipe = replace(recipe, wrong_passage_share=WRONG_PASSAGE_SHARE)
        if training.adaptive:
            recipe = recipe.adaptive(hidden_size, labels)
    if labels and training.adaptive:
        recipe = replace(recipe, no_answer_odds=TRAINED_ODDS)
    recipe = recipe.suited_to(hidden_size, reader.answers_questions or warm)
    return Spec(
        checkpoint=training.checkpoint,
        revision=start.revision,
        max_length=training.max_length or reader.windower.max_length,
        head_seed=start.head_seed,
        seed=seed,
        recipe=replace(recipe, warm=warm),
        eda=_filled_in(training.eda, labels) if training.eda else None,
        abstains=not labels,
    )


def _filled_in(eda: EdaSettings, labels: int) -> EdaSettings:
    alpha, n_aug = recommended(labels)
    return EdaSettings(eda.alpha or alpha, eda.n_aug or n_aug, eda.operations)
