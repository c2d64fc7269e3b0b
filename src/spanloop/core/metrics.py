"""Exact match and F1 as the official scripts compute them, and their uncertainty."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from spanloop.core.languages import ENGLISH, KOREAN, tokens

RESAMPLES = 200


def score_answer(predicted: str, golds: Sequence[str], language: str = ENGLISH) -> tuple[float, float]:
    """Exact match and F1, from 0 to 100, against the best of the gold answers. No gold: unanswerable."""
    words = tokens(predicted, language)
    # As in the official script, a gold answer that normalises to nothing is dropped.
    references = [reference for gold in golds if (reference := tokens(gold, language))] or [[]]
    exact_match = 100.0 if words in references else 0.0
    if language == KOREAN:  # Particles cling to their words, so KorQuAD counts syllables.
        words, references = list("".join(words)), [list("".join(reference)) for reference in references]
    return exact_match, max(_f1(words, reference) for reference in references)


def _f1(words: list[str], reference: list[str]) -> float:
    if not words or not reference:
        return 100.0 if words == reference else 0.0
    shared = (Counter(words) & Counter(reference)).total()
    return 200.0 * shared / (len(words) + len(reference))


def resampled_means(values: np.ndarray, contexts: Sequence[Hashable], draws: int = RESAMPLES) -> np.ndarray:
    """Means of `values` [questions, ...] under a bootstrap of contexts, as [draws, ...].

    Questions on one context are not independent, so they are drawn together. Every column sees the same
    draws, which keeps the differences between rounds or models paired.
    """
    numbers: dict[Hashable, int] = {}
    cluster = np.array([numbers.setdefault(context, len(numbers)) for context in contexts])
    sums = np.zeros((len(numbers), *values.shape[1:]))
    np.add.at(sums, cluster, values)
    weights = np.random.default_rng(0).multinomial(
        len(numbers), np.full(len(numbers), 1 / len(numbers)), draws
    )
    sizes = weights @ np.bincount(cluster)
    return np.tensordot(weights / sizes[:, None], sums, axes=1)


def interval(values: np.ndarray, contexts: Sequence[Hashable]) -> tuple[float, float]:
    """A 95% interval for the mean."""
    low, high = np.quantile(resampled_means(values, contexts, draws=1000), [0.025, 0.975])
    return float(low), float(high)


def coverage_at_precision(confidences: np.ndarray, right: np.ndarray, precision: float = 0.9) -> float:
    """The largest share of questions, the most confident first, of which `precision` are right."""
    ranked = right[np.argsort(-confidences, kind="stable")]
    precise = np.flatnonzero(np.cumsum(ranked) >= precision * np.arange(1, len(ranked) + 1))
    return float(precise[-1] + 1) / len(ranked) if len(precise) else 0.0
