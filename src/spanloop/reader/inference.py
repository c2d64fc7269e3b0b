"""Answer questions with torch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import torch

from spanloop.core.errors import SpanloopError
from spanloop.core.example import Example, Question
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import Progress, no_progress
from spanloop.reader.answering import Engine, answer_chunk, by_length, chunks, weigh_chunk
from spanloop.reader.device import to_device
from spanloop.reader.kernels import onednn_linears
from spanloop.reader.model import Forward, Reader
from spanloop.reader.windows import Window

CPU_BATCH_TOKENS = 1024  # Activations stay in the cache.
GPU_BATCH_TOKENS = 1 << 16  # Where the memory allows it.

Q = TypeVar("Q", Question, Example)
R = TypeVar("R")


def predict(
    reader: Reader,
    questions: Sequence[Question],
    *,
    exact: bool = True,
    batch_tokens: int | None = None,
    progress: Progress = no_progress,
) -> list[Prediction]:
    """Answer the questions. `exact=False` allows 16-bit arithmetic, which may rank but never score."""

    def answer(engine: Engine, chunk: list[Question]) -> list[Prediction]:
        return answer_chunk(engine, reader.windower, reader.limits, chunk)

    return _in_chunks(reader, questions, answer, exact, batch_tokens, progress)


def label_probabilities(reader: Reader, examples: Sequence[Example]) -> list[float]:
    """Say how likely the model finds each example's label. "No answer" is always an option here."""

    def weigh(engine: Engine, chunk: list[Example]) -> list[float]:
        return weigh_chunk(engine, reader.windower, replace(reader.limits, abstains=True, sieves={}), chunk)

    return _in_chunks(reader, examples, weigh, False, None, no_progress)


def _in_chunks(
    reader: Reader,
    questions: Sequence[Q],
    work: Callable[[Engine, list[Q]], list[R]],
    exact: bool,
    batch_tokens: int | None,
    progress: Progress,
) -> list[R]:
    """Do the work chunk by chunk, in smaller batches if the device runs out of memory."""
    budget = batch_tokens or _batch_tokens(reader)
    results: dict[int, R] = {}
    with reader.computing(exact) as forward, torch.no_grad(), onednn_linears(reader.model, forward.half):
        for chunk in chunks(questions, budget):
            while True:
                try:
                    done = work(partial(_run, forward, budget), [questions[i] for i in chunk])
                    break
                except torch.OutOfMemoryError as error:
                    if budget <= reader.windower.max_length:
                        raise SpanloopError(f"{reader.device} has no memory left for one window.") from error
                    budget //= 2
            results.update(zip(chunk, done, strict=True))
            progress(len(results), len(questions))
    return [results[i] for i in range(len(questions))]


def _batch_tokens(reader: Reader) -> int:
    if reader.device.type != "cuda":
        return CPU_BATCH_TOKENS
    free, _ = torch.cuda.mem_get_info(reader.device)
    bytes_per_token = 128 * int(reader.model.config.hidden_size)
    return min(GPU_BATCH_TOKENS, max(CPU_BATCH_TOKENS, free // bytes_per_token))


def _run(forward: Forward, budget: int, windows: list[Window]) -> tuple[np.ndarray, np.ndarray]:
    device = forward.reader.device
    starts = np.zeros(len(windows), dtype=np.int64)
    outputs, offset = [], 0
    for group in by_length([len(window.ids) for window in windows], budget):
        batch = forward.batch([windows[i] for i in group])
        outputs.append(forward({k: to_device(torch.from_numpy(v), device) for k, v in batch.inputs.items()}))
        starts[group] = batch.starts + offset
        offset += len(outputs[-1])
    return torch.cat(outputs).cpu().numpy(), starts
