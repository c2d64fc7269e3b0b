"""A warm start: go on from the last round's model, with the new labels and some of the old."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spanloop.example import Example
from spanloop.reader.recipe import Recipe

REPLAYED_PER_NEW = 2


def warm_start(
    new: Sequence[Example], old: Sequence[Example], recipe: Recipe, seed: int
) -> tuple[list[Example], Recipe]:
    """What a warm round trains on, and how. Its cost does not depend on how many old labels there are."""
    count = min(len(old), REPLAYED_PER_NEW * len(new))
    replayed = np.random.default_rng(seed).choice(len(old), count, replace=False)
    return [*new, *(old[i] for i in replayed)], replace(recipe, warm=True)
