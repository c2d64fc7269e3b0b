"""Draw test questions from the pool. No draw depends on the campaign's seed."""

from collections.abc import Collection

import numpy as np


def draw_questions(ids: np.ndarray, size: int) -> list[int]:
    chosen: list[int] = np.random.default_rng(0).permutation(ids)[:size].tolist()
    return chosen


def draw_holdout(
    ids: np.ndarray, passages: np.ndarray, size: int, most: int, used: Collection[int]
) -> list[int]:
    """Up to `size` questions on at `most` so many passages.

    Passages in `used` have training labels, which holding them out would take away, so they come last.
    """
    distinct = np.random.default_rng(0).permutation(np.unique(passages))
    distinct = distinct[np.argsort(np.isin(distinct, list(used)), kind="stable")]
    return _spread(ids, passages, distinct[: min(size, most)], size)


def draw_probe(ids: np.ndarray, passages: np.ndarray, size: int) -> list[int]:
    """`size` questions on a fifth of the passages, or on more where those have too few."""
    distinct, counts = np.unique(passages, return_counts=True)
    order = np.random.default_rng(0).permutation(len(distinct))
    enough = int(np.searchsorted(np.cumsum(counts[order]), size)) + 1
    return _spread(ids, passages, distinct[order[: max(min(size, len(distinct) // 5), enough)]], size)


def _spread(ids: np.ndarray, passages: np.ndarray, chosen: np.ndarray, size: int) -> list[int]:
    """Every chosen passage gives one question before any gives a second."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(passages, chosen)))
    taken = dict.fromkeys(chosen.tolist(), 0)
    turns = []
    for passage in passages[rows].tolist():
        turns.append(taken[passage])
        taken[passage] += 1
    picked: list[int] = ids[rows[np.argsort(turns, kind="stable")[:size]]].tolist()
    return picked
