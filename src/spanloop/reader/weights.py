"""How fast each of a model's weights learns, and their average over training."""

import re
from collections import defaultdict
from typing import Any

import torch
from torch.optim.swa_utils import get_swa_multi_avg_fn

from spanloop.core.recipe import Recipe


def rate_groups(model: Any, recipe: Recipe) -> dict[float, list[torch.Tensor]]:
    """Group the weights to train by their multiple of the learning rate.

    The upper layers have more to unlearn than the lower. Embeddings are frozen: they are half of a small
    model's weights, and few labels would move few of them.
    """
    encoder = {weight: name for name, weight in model.base_model.named_parameters()}
    numbered = {weight: re.search(r"\.(\d+)\.", name) for weight, name in encoder.items()}
    depths = {weight: int(number[1]) for weight, number in numbered.items() if number}
    layers = max(depths.values(), default=0) + 1
    groups = defaultdict(list)
    for weight in model.parameters():
        if weight not in encoder:
            groups[float(recipe.head_ratio)].append(weight)
        elif "embeddings" in encoder[weight]:
            weight.requires_grad_(False)
        else:
            height = (depths[weight] + 0.5) / layers if weight in depths else 0.5
            groups[recipe.depth_ratio ** (height - 0.5)].append(weight)
    return groups


class Average:
    """The mean of the weights at the times when `add` was called."""

    def __init__(self, weights: list[torch.Tensor]) -> None:
        self._weights = [weight.detach() for weight in weights]
        self._means = [torch.zeros_like(weight) for weight in self._weights]
        self._count = 0

    def add(self) -> None:
        get_swa_multi_avg_fn()(self._means, self._weights, self._count)
        self._count += 1

    def apply(self) -> None:
        for weight, mean in zip(self._weights, self._means, strict=True):
            weight.copy_(mean)
