"""Faster stand-ins for a model's attention and linear layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch.nn.attention.varlen import varlen_attn
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers import AttentionInterface

from spanloop.reader.torch_private import onednn_linear

PACKED_ATTENTION = "spanloop_packed"
# oneDNN compiles and keeps a kernel for every shape. Rounding lengths up leaves it few of them.
LENGTH_MULTIPLE = 16


def _packed_attention(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    bounds: torch.Tensor,
    longest: int,
    **unused: Any,
) -> tuple[torch.Tensor, None]:
    """Attention within each sequence of a packed row: [1, heads, tokens, d] to [1, tokens, heads, d]."""
    query, key, value = (part.squeeze(0).transpose(0, 1) for part in (query, key, value))
    if query.is_cuda:
        output: Any = varlen_attn(query, key, value, bounds, bounds, longest, longest)
        return output[None], None
    attend = _fused_attention if query.dtype == torch.float32 else _plain_attention
    sequences = torch.stack([query, key, value]).split(bounds.diff().tolist(), dim=1)
    return torch.cat([attend(sequence.transpose(1, 2)).transpose(0, 1) for sequence in sequences])[None], None


def _fused_attention(sequence: torch.Tensor) -> torch.Tensor:
    """[3, heads, tokens, d] to [heads, tokens, d]."""
    return scaled_dot_product_attention(*sequence.split(1)).squeeze(0)


def _plain_attention(sequence: torch.Tensor) -> torch.Tensor:
    """The same for bf16 on a CPU, where the fused kernel's backward pass takes four times as long."""
    _, _, length, width = sequence.shape
    query, key, value = pad(sequence, (0, 0, 0, -length % LENGTH_MULTIPLE)).contiguous()
    scores = (query * width**-0.5) @ key.mT
    scores.detach()[..., length:] = -torch.inf  # Autograd need not know: softmax passes these no gradient.
    return (scores.softmax(dim=-1) @ value)[:, :length]


AttentionInterface.register(PACKED_ATTENTION, _packed_attention)


@contextmanager
def onednn_linears(model: torch.nn.Module, half: torch.dtype | None) -> Iterator[None]:
    """Run the linear layers through oneDNN, for inference on a CPU with AVX-512.

    In fp32 torch would use MKL, which leaves an AMD processor's AVX-512 idle. With AVX2 alone, MKL is faster.
    """
    dtype, kernel = half or torch.float32, onednn_linear()
    has_avx512 = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx512_f")
    if kernel is None or not has_avx512:
        yield
        return

    def forward(weight: torch.Tensor, bias: torch.Tensor | None, inputs: torch.Tensor) -> Any:
        return kernel(inputs.to(dtype), weight, bias)

    linears = [
        module for module in model.modules() if type(module) is torch.nn.Linear and module.weight.is_cpu
    ]
    for linear in linears:
        bias = None if linear.bias is None else linear.bias.to(dtype)
        vars(linear)["forward"] = partial(forward, linear.weight.to(dtype), bias)
    try:
        yield
    finally:
        for linear in linears:
            del vars(linear)["forward"]
