"""The questions not asked yet, as arrays of keys: a million of them need no text in memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spanloop.core.example import Question


@dataclass(frozen=True)
class Pool:
    keys: np.ndarray  # Ascending.
    contexts: np.ndarray  # The key of each question's context.
    asked: Mapping[int, int]  # Context key -> training questions that it has had so far.
    fetch: Callable[[Sequence[int]], list[Question]]  # The texts of some keys, in their order.


def open_contexts(pool: Pool, most: int, per_context: int | None, rng: np.random.Generator) -> np.ndarray:
    """The contexts asked so far, and new ones up to `most`: first those that can fill `per_context`."""
    asked = np.array([context for context, count in pool.asked.items() if count], dtype=np.int64)
    new, sizes = np.unique(pool.contexts[~np.isin(pool.contexts, asked)], return_counts=True)
    order = np.lexsort((rng.random(len(new)), sizes < (per_context or 0)))
    return np.concatenate([asked, new[order[: max(most - len(asked), 0)]]])


def counts_of(contexts: np.ndarray, counts: Mapping[int, int]) -> np.ndarray:
    distinct, places = np.unique(contexts, return_inverse=True)
    return np.array([counts.get(context, 0) for context in distinct.tolist()], dtype=np.int64)[places]


def turns(contexts: np.ndarray) -> np.ndarray:
    """For each entry, how many earlier entries have the same context."""
    order = np.argsort(contexts, kind="stable")
    grouped = contexts[order]
    earlier = np.empty(len(contexts), dtype=np.int64)
    earlier[order] = np.arange(len(contexts)) - np.searchsorted(grouped, grouped)
    return earlier
