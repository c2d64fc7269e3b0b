"""Write a reader's model as an ONNX graph that takes one window at a time."""

import warnings
from pathlib import Path
from typing import Any

import torch

from spanloop.core.reporting import muted_logs
from spanloop.reader.model import Reader


class _OneWindow(torch.nn.Module):
    """A single window has no padding, so the graph needs no attention mask."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        has_types = getattr(self.model.config, "type_vocab_size", 0) >= 2
        output = self.model(input_ids=input_ids, **({"token_type_ids": token_type_ids} if has_types else {}))
        return torch.stack([output.start_logits[0], output.end_logits[0]], dim=-1)


def export_onnx(reader: Reader, file: Path) -> None:
    """Export a reader that is on the CPU. The weights go into a second file beside the graph."""
    reader.model.set_attn_implementation("eager")
    ids = torch.arange(5, 21)[None]
    tokens = torch.export.Dim("tokens", min=4, max=reader.windower.max_length)
    with warnings.catch_warnings(action="ignore"), muted_logs("torch.onnx", "onnxscript", "transformers"):
        torch.onnx.export(
            _OneWindow(reader.model).eval(),
            (ids, torch.zeros_like(ids)),
            file,
            input_names=["input_ids", "token_type_ids"],
            output_names=["logits"],
            dynamic_shapes=({1: tokens}, {1: tokens}),
            verbose=False,
        )
