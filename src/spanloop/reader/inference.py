"""Answer questions: run their windows through the model, join them and decode."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch

from spanloop.core.errors import SpanloopError
from spanloop.core.example import Question
from spanloop.core.prediction import TOP_SPANS, Prediction, Span
from spanloop.core.reporting import Progress, no_progress
from spanloop.reader.decoding import decode
from spanloop.reader.device import to_device
from spanloop.reader.kernels import onednn_linears
from spanloop.reader.model import Forward, Limits, Reader
from spanloop.reader.tidying import tidy
from spanloop.reader.windows import Context, Window

CPU_BATCH_TOKENS = 1024  # Activations stay in the cache.
GPU_BATCH_TOKENS = 1 << 16  # Where the memory allows it.
DECODE_TOKENS = 1 << 19


def predict(
    reader: Reader,
    questions: Sequence[Question],
    *,
    exact: bool = True,
    batch_tokens: int | None = None,
    progress: Progress = no_progress,
) -> list[Prediction]:
    """Answer the questions. `exact=False` allows 16-bit arithmetic, which may rank but never score."""
    budget = batch_tokens or _batch_tokens(reader)
    predictions: dict[int, Prediction] = {}
    with reader.computing(exact) as forward, torch.no_grad(), onednn_linears(reader.model, forward.half):
        for chunk in chunks(questions, budget):
            while True:
                try:
                    answered = _predict_chunk(forward, [questions[i] for i in chunk], budget)
                    break
                except torch.OutOfMemoryError as error:
                    if budget <= reader.windower.max_length:
                        raise SpanloopError(f"{reader.device} has no memory left for one window.") from error
                    budget //= 2
            predictions.update(zip(chunk, answered, strict=True))
            progress(len(predictions), len(questions))
    return [predictions[i] for i in range(len(questions))]


def chunks(questions: Sequence[Question], batch_tokens: int) -> list[list[int]]:
    """The places of the questions that are batched together. No prediction depends on another chunk."""
    # Questions on one context come together, so that it is tokenised once.
    order = sorted(range(len(questions)), key=lambda i: (len(questions[i].context), questions[i].context))
    # A chunk of about 16 batches bounds the memory; a token is about four characters.
    return list(_groups(order, lambda i: len(questions[i].context) + 64, 64 * batch_tokens))


def _batch_tokens(reader: Reader) -> int:
    if reader.device.type != "cuda":
        return CPU_BATCH_TOKENS
    free, _ = torch.cuda.mem_get_info(reader.device)
    bytes_per_token = 128 * int(reader.model.config.hidden_size)
    return min(GPU_BATCH_TOKENS, max(CPU_BATCH_TOKENS, free // bytes_per_token))


def _groups(ascending: Sequence[int], size: Callable[[int], int], budget: int) -> Iterator[list[int]]:
    """Split items, sorted by size, into groups that fit the budget when padded to their largest."""
    group: list[int] = []
    for item in ascending:
        if group and (len(group) + 1) * size(item) > budget:
            yield group
            group = []
        group.append(item)
    if group:
        yield group


def _predict_chunk(forward: Forward, questions: list[Question], budget: int) -> list[Prediction]:
    reader = forward.reader
    items = reader.windower.tokenise(questions)
    windows = [reader.windower.windows(item, reader.limits.overlap) for item in items]
    logits, flat_starts = _run(forward, [window for of_question in windows for window in of_question], budget)
    bounds = np.cumsum([0, *map(len, windows)])
    starts = [flat_starts[low:high] for low, high in pairwise(bounds)]

    lengths = [max(len(item.context.ids), 1) for item in items]
    predictions: dict[int, Prediction] = {}
    for group in _groups(
        sorted(range(len(items)), key=lengths.__getitem__), lengths.__getitem__, DECODE_TOKENS
    ):
        rows = [(items[i].context, windows[i], starts[i]) for i in group]
        predictions.update(zip(group, _decode(reader, logits, rows), strict=True))
    return [predictions[i] for i in range(len(items))]


def _run(forward: Forward, windows: list[Window], budget: int) -> tuple[torch.Tensor, np.ndarray]:
    """The logits of all windows, and where each window's begin. The last row is -inf, for padding."""
    device = forward.reader.device
    lengths = [len(window.ids) for window in windows]
    starts = np.zeros(len(windows), dtype=np.int64)
    outputs, offset = [], 0
    for group in _groups(sorted(range(len(windows)), key=lengths.__getitem__), lengths.__getitem__, budget):
        batch = forward.batch([windows[i] for i in group])
        outputs.append(forward({k: to_device(torch.from_numpy(v), device) for k, v in batch.inputs.items()}))
        starts[group] = batch.starts + offset
        offset += len(outputs[-1])
    return torch.cat([*outputs, torch.full((1, 2), -torch.inf, device=device)]), starts


def _decode(
    reader: Reader, logits: torch.Tensor, rows: list[tuple[Context, list[Window], np.ndarray]]
) -> list[Prediction]:
    places = np.full((len(rows), max(1, *(len(context.ids) for context, _, _ in rows))), -1)
    edges = np.zeros((*places.shape, 2), dtype=bool)
    null_places = np.zeros((len(rows), max(len(windows) for _, windows, _ in rows)), dtype=np.int64)
    for row, (context, windows, starts) in enumerate(rows):
        # Each token is read once, in the window where it lies further from the edge.
        cuts = [0, *((left.stop + right.first) // 2 for left, right in pairwise(windows)), len(context.ids)]
        for window, start, (low, high) in zip(windows, starts, pairwise(cuts), strict=True):
            shift = start + window.context_at - window.first
            places[row, low:high] = np.arange(low + shift, high + shift)
        same_context = row > 0 and rows[row - 1][0] is context
        edges[row, : len(context.ids)] = (
            edges[row - 1, : len(context.ids)] if same_context else context.edges()
        )
        null_places[row] = starts[0]
        null_places[row, : len(starts)] = starts

    places_, edges_, null_places_ = (
        to_device(torch.from_numpy(array), reader.device) for array in (places, edges, null_places)
    )
    # There is no answer only if even the most promising window says so.
    nulls = logits[null_places_]
    null = nulls.take_along_dim(nulls.sum(dim=-1).argmin(dim=1)[:, None, None], dim=1)[:, 0]
    if not reader.limits.abstains:
        null = torch.full_like(null, -torch.inf)
    decoded = decode(logits[places_], edges_, null, reader.limits.max_answer)
    columns = (decoded.first, decoded.last, decoded.probability, decoded.no_answer, decoded.entropy)
    return [
        _prediction(reader.limits, context, *values)
        for (context, _, _), *values in zip(rows, *(column.tolist() for column in columns), strict=True)
    ]


def _prediction(
    limits: Limits,
    context: Context,
    firsts: list[int],
    lasts: list[int],
    probabilities: list[float],
    no_answer: float,
    entropy: float,
) -> Prediction:
    distinct: dict[tuple[int, int], float] = {}
    for first, last, probability in zip(firsts, lasts, probabilities, strict=True):
        if probability > 0:
            start, end = int(context.offsets[first, 0]), int(context.offsets[last, 1])
            if edges := tidy(context.text, start, end):
                distinct.setdefault(edges, probability)  # The likeliest comes first.
    spans = [Span(context.text[start:end], start, p) for (start, end), p in distinct.items()]
    if not any(probabilities):  # The tokenizer kept nothing of the context.
        entropy = 0.0
    prediction = Prediction(tuple(spans[:TOP_SPANS]), entropy, len(context.ids), no_answer)
    if limits.abstains:
        return prediction.abstaining_at(limits.no_answer_odds)
    return prediction if spans else replace(prediction, spans=(Span("", 0, 0.0),))
