"""Two ways to lay windows out as a model's input: packed end to end, or padded to a rectangle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spanloop.reader.windows import Window

# Architectures whose tokens meet in attention alone, and whose positions we may set.
PACKABLE = {"bert", "distilbert", "electra", "roberta", "xlm-roberta"}


@dataclass(frozen=True)
class ModelInput:
    inputs: dict[str, np.ndarray]
    starts: np.ndarray  # Where each window begins in the flattened output.


def packed(windows: Sequence[Window], context_type: int, first_position: int, multiple: int) -> ModelInput:
    """One row without padding. Filler up to a multiple of tokens forms a sequence of its own."""
    filler = multiple - sum(len(window.ids) for window in windows) % multiple
    ids = [*(window.ids for window in windows), np.zeros(filler, dtype=np.int64)]
    context_at = [*(window.context_at for window in windows), filler]
    lengths = [len(sequence) for sequence in ids]
    bounds = np.cumsum([0, *lengths])
    positions = np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths)
    inputs = {
        "input_ids": np.concatenate(ids)[None],
        "token_type_ids": (positions >= np.repeat(context_at, lengths))[None] * context_type,
        "position_ids": positions[None] + first_position,
        "bounds": bounds.astype(np.int32),
    }
    return ModelInput(inputs, bounds[: len(windows)])


def padded(windows: Sequence[Window], context_type: int, pad_id: int) -> ModelInput:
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
    return ModelInput(inputs, np.arange(len(windows)) * len(positions))
