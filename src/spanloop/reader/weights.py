"""How fast each of a model's weights learns, their average over training, and blends with their start."""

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


class Blend:
    """Sets a model's weights to a point between what they are now and what training will make of them."""

    def __init__(self, model: Any) -> None:
        self._weights = [weight.detach() for weight in model.parameters()]
        self._start = self._copy()
        self._trained: list[torch.Tensor] = []

    def apply(self, share: float) -> None:
        """Keep this share of the training. The first call takes the weights that it finds as trained."""
        self._trained = self._trained or self._copy()
        for weight, start, trained in zip(self._weights, self._start, self._trained, strict=True):
            weight.copy_(torch.lerp(start, trained, float(share)))

    def _copy(self) -> list[torch.Tensor]:
        return [weight.to("cpu", copy=True) for weight in self._weights]  # A card's memory is scarcer.
