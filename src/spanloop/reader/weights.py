"""How fast each of a model's weights learns, and their average over training."""

import re
from collections import defaultdict
from typing import Any

import torch

# The upper layers have more to unlearn than the lower. The learning rate is that of the middle one.
DEPTH_RATIO = 1.25**6  # Between the rates at the top and at the bottom of the stack.
HEAD_RATIO = 8


def rate_groups(model: Any) -> dict[float, list[torch.Tensor]]:
    """The weights to train, by their multiple of the learning rate.

    Embeddings are frozen: they are half of a small model's weights, and few labels would move few of them.
    """
    encoder = {weight: name for name, weight in model.base_model.named_parameters()}
    numbered = {weight: re.search(r"\.(\d+)\.", name) for weight, name in encoder.items()}
    depths = {weight: int(number[1]) for weight, number in numbered.items() if number}
    layers = max(depths.values(), default=0) + 1
    groups = defaultdict(list)
    for weight in model.parameters():
        if weight not in encoder:
            groups[float(HEAD_RATIO)].append(weight)
        elif "embeddings" in encoder[weight]:
            weight.requires_grad_(False)
        else:
            height = (depths[weight] + 0.5) / layers if weight in depths else 0.5
            groups[DEPTH_RATIO ** (height - 0.5)].append(weight)
    return groups


class Average:
    """The mean of the weights at the times when `add` was called."""

    def __init__(self, weights: list[torch.Tensor]) -> None:
        self._weights = [weight.detach() for weight in weights]
        self._means = [torch.zeros_like(weight) for weight in self._weights]
        self._count = 0

    def add(self) -> None:
        self._count += 1
        torch._foreach_lerp_(self._means, self._weights, 1 / self._count)

    def apply(self) -> None:
        torch._foreach_copy_(self._weights, self._means)
