"""The two private calls into torch, which have no public form. The reader works without either."""

from collections.abc import Callable
from typing import Any

import torch


def onednn_linear() -> Callable[[torch.Tensor, torch.Tensor, torch.Tensor | None], Any] | None:
    """Find oneDNN's linear layer for ordinary tensors, a function of inputs, weight and bias."""
    kernel = getattr(torch.ops.mkldnn, "_linear_pointwise", None)
    if kernel is None:
        return None
    return lambda inputs, weight, bias: kernel(inputs, weight, bias, "none", [], "")


def clear_cublas_workspaces() -> None:
    """Free the few megabytes that cuBLAS keeps for every stream that it has seen."""
    if clear := getattr(torch._C, "_cuda_clearCublasWorkspaces", None):
        clear()
