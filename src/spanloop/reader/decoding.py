"""From logits to the likeliest spans."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


@dataclass(frozen=True)
class Decoded:
    """One row a question, with its likeliest spans first."""

    first: np.ndarray  # [questions, spans]: tokens of the context.
    last: np.ndarray
    probability: np.ndarray  # 0 where a short context has no further span.
    no_answer: np.ndarray  # [questions]: the probability that there is none.
    entropy: np.ndarray


def distributions(logits: np.ndarray, null: np.ndarray) -> np.ndarray:
    """Give the log probabilities of starts and ends, [questions, 2, 1 + tokens], with "no answer" first.

    `logits` is [questions, tokens, 2] with -inf as padding. `null` is [questions, 2]: the logits of "no
    answer", -inf where that is no option.
    """
    joined = np.concatenate([null[:, :, None], logits.transpose(0, 2, 1)], axis=2)
    with np.errstate(invalid="ignore"):  # A context without tokens gives NaN.
        shifted = joined - joined.max(axis=2, keepdims=True)
    log_probabilities: np.ndarray = shifted - np.log(np.exp(shifted).sum(axis=2, keepdims=True))
    return np.where(np.isnan(log_probabilities), -np.inf, log_probabilities)


def decode(distribution: np.ndarray, edges: np.ndarray, max_answer: int, spans: int) -> Decoded:
    """Find so many likeliest spans. `edges` is [questions, tokens, 2]: may a span start, and end, there?"""
    entropy = -(np.exp(distribution) * distribution.clip(min=-1e4)).sum(axis=2).mean(axis=1)
    start, end = (np.where(edges[..., side], distribution[:, side, 1:], -np.inf) for side in (0, 1))
    rows = np.arange(len(start))[:, None]

    # The best k spans begin at the k starts whose own best span is best, so this search is exact.
    end = np.concatenate([end, np.full((len(end), max_answer - 1), -np.inf, end.dtype)], axis=1)
    firsts = _largest(start + _running_max(end, max_answer), spans)
    ends = sliding_window_view(end, max_answer, axis=1)[rows, firsts]
    scores = (start[rows, firsts, None] + ends).reshape(len(start), -1)
    picks = _largest(scores, spans)
    first = firsts[rows, picks // max_answer]
    no_answer = np.exp(distribution[:, :, 0].sum(axis=1))
    return Decoded(first, first + picks % max_answer, np.exp(scores[rows, picks]), no_answer, entropy)


def _running_max(values: np.ndarray, width: int) -> np.ndarray:
    """Take the maximum of every `width` neighbours in a row. Each pass doubles the stretch covered."""
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        values, covered = np.maximum(values[:, :-step], values[:, step:]), covered + step
    return values


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """Find the places of each row's largest values, the largest first."""
    count = min(count, values.shape[1])
    places = np.sort(np.argpartition(-values, count - 1, axis=1)[:, :count], axis=1)
    order = np.argsort(-np.take_along_axis(values, places, axis=1), axis=1, kind="stable")
    return np.take_along_axis(places, order, axis=1)
