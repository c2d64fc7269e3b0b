"""Replay a training step as a CUDA graph: in small batches, launching kernels costs more than they do."""

from collections.abc import Callable

import torch

Tensors = dict[str, torch.Tensor]
EAGER_STEPS = 2  # They create the optimiser's state and the libraries' handles, which capture may not.


class GraphedStep:
    def __init__(self, step: Callable[[Tensors], torch.Tensor]) -> None:
        self._step = step
        self._calls = 0
        self._stream = torch.cuda.Stream()
        # Graphs run one at a time and hand nothing to each other, so they can share their memory.
        self._pool = torch.cuda.graph_pool_handle()
        self._graphs: dict[int, tuple[torch.cuda.CUDAGraph, Tensors, torch.Tensor]] = {}

    def __call__(self, tensors: Tensors) -> torch.Tensor:
        self._calls += 1
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            loss = self._step(tensors) if self._calls <= EAGER_STEPS else self._replay(tensors)
        torch.cuda.current_stream().wait_stream(self._stream)
        return loss

    def _replay(self, tensors: Tensors) -> torch.Tensor:
        tokens = tensors["input_ids"].numel()
        if tokens not in self._graphs:
            graph, static = torch.cuda.CUDAGraph(), {name: tensor.clone() for name, tensor in tensors.items()}
            graph.capture_begin(self._pool)
            try:
                loss = self._step(static)
            finally:
                graph.capture_end()
            self._graphs[tokens] = graph, static, loss
        graph, static, loss = self._graphs[tokens]
        for name, tensor in tensors.items():
            static[name].copy_(tensor)
        graph.replay()
        return loss
