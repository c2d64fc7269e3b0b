"""The examples that a round's training sees: its labels, or a warm round's share of them, and variants."""

from collections.abc import Collection, Sequence

import numpy as np

from spanloop.augment import augment
from spanloop.core.example import Example
from spanloop.core.phrases import counted
from spanloop.core.recipe import Recipe
from spanloop.core.reporting import warn
from spanloop.core.spec import Spec


def with_replay(
    examples: Sequence[Example], learned: Collection[Example], recipe: Recipe, seed: int
) -> list[Example]:
    """Take all examples that the parent has not `learned`, and a random few of those that it has.

    A warm round's cost therefore does not depend on how many labels came before.
    """
    known = set(learned)
    old = [example for example in examples if example in known]
    new = [example for example in examples if example not in known]
    count = min(len(old), recipe.replayed_per_new * len(new))
    replayed = np.random.default_rng(seed).choice(len(old), count, replace=False)
    return [*new, *(old[i] for i in replayed)]


def eda_variants(spec: Spec, examples: Sequence[Example]) -> list[Example]:
    """Make the augmented copies that the spec asks for."""
    eda = spec.eda
    if eda is None or not examples:
        return []
    variants = augment(examples, alpha=eda.alpha, n_aug=eda.n_aug, operations=eda.operations, seed=spec.seed)
    if len(variants) < len(examples) / 2:
        made = f"{counted(len(variants), 'variant')} of {counted(len(examples), 'label')}"
        warn(f"EDA made {made}. It leaves text that is not English alone.")
    return variants
