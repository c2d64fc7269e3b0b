"""Two ways to lay windows out as a model's input: packed end to end, or padded to a rectangle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn.attention.varlen import varlen_attn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from spanloop.reader.windows import Window

PACKED_ATTENTION = "spanloop_packed"
# Architectures whose tokens meet in attention alone, and whose positions we may set.
PACKABLE = {"bert", "distilbert", "electra", "roberta", "xlm-roberta"}


@dataclass(frozen=True)
class Batch:
    inputs: dict[str, np.ndarray]
    starts: np.ndarray  # Where each window begins in the flattened output.


def packed(windows: Sequence[Window], context_type: int, first_position: int, multiple: int = 1) -> Batch:
    """One row without padding. Filler up to a multiple of tokens forms a sequence of its own."""
    ids = [window.ids for window in windows]
    context_at = [window.context_at for window in windows]
    if multiple > 1:
        filler = multiple - sum(map(len, ids)) % multiple
        ids.append(np.zeros(filler, dtype=np.int64))
        context_at.append(filler)
    lengths = [len(sequence) for sequence in ids]
    bounds = np.cumsum([0, *lengths])
    positions = np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths)
    inputs = {
        "input_ids": np.concatenate(ids)[None],
        "token_type_ids": (positions >= np.repeat(context_at, lengths))[None] * context_type,
        "position_ids": positions[None] + first_position,
        "bounds": bounds.astype(np.int32),
    }
    return Batch(inputs, bounds[: len(windows)])


def padded(windows: Sequence[Window], context_type: int, pad_id: int) -> Batch:
    lengths = np.array([len(window.ids) for window in windows])
    positions = np.arange(lengths.max())
    real = positions < lengths[:, None]
    ids = np.full(real.shape, pad_id)
    ids[real] = np.concatenate([window.ids for window in windows])
    in_context = positions >= np.array([window.context_at for window in windows])[:, None]
    inputs = {
        "input_ids": ids,
        "token_type_ids": in_context * context_type,
        "attention_mask": real.astype(np.int64),
    }
    return Batch(inputs, np.arange(len(windows)) * len(positions))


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
    parts = [part.transpose(1, 2) for part in (query, key, value)]
    if query.is_cuda:
        output: Any = varlen_attn(parts[0][0], parts[1][0], parts[2][0], bounds, bounds, longest, longest)
        return output[None], None
    lengths = bounds.diff().tolist()
    sequences = zip(*(part.split(lengths, dim=1) for part in parts), strict=True)
    outputs = [
        scaled_dot_product_attention(q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2)).transpose(1, 2)
        for q, k, v in sequences
    ]
    return torch.cat(outputs, dim=1), None


AttentionInterface.register(PACKED_ATTENTION, _packed_attention)
