"""Split questions into test data and training data. No draw depends on the campaign's seed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal

import numpy as np

from spanloop.core.example import Example, question_key

HoldoutBy = Literal["context", "question"]


def first_copies(examples: Iterable[Example]) -> Iterator[Example]:
    """Leave out every example whose question and passage came before."""
    seen: set[int] = set()
    for example in examples:
        if (key := question_key(example)) not in seen:
            seen.add(key)
            yield example


def overlaps_test_data(
    by: HoldoutBy,
    keys: np.ndarray,
    passages: np.ndarray,
    test_keys: Sequence[int],
    test_passages: Sequence[int],
) -> np.ndarray:
    """Mark the questions that must not be trained on: test questions, and by context their passages too."""
    held = np.isin(keys, np.array(test_keys, dtype=np.int64))
    if by == "context":
        held |= np.isin(passages, np.array(test_passages, dtype=np.int64))
    return held


def draw_holdout(
    by: HoldoutBy,
    ids: np.ndarray,
    passages: np.ndarray,
    size: int,
    asked: Collection[int] = (),
    held: Collection[int] = (),
) -> list[int]:
    """Draw up to `size` test questions from the free ones. By context, they take a fifth of all at most.

    `asked` are the passages of the questions asked so far, and `held` those of them that are test data.
    """
    if by == "question":
        return draw_questions(ids, size)
    asked_passages = np.array(list(asked), dtype=np.int64)
    allowed = max(len(np.union1d(passages, asked_passages)) // 5 - len(held), 0)
    distinct = np.random.default_rng(0).permutation(np.unique(passages))
    # Holding out an asked passage would take its training labels away, so those come last.
    distinct = distinct[np.argsort(np.isin(distinct, asked_passages), kind="stable")]
    return _spread(ids, passages, distinct[: min(size, allowed)], size)


def draw_questions(ids: np.ndarray, size: int) -> list[int]:
    chosen: list[int] = np.random.default_rng(0).permutation(ids)[:size].tolist()
    return chosen


def draw_probe(ids: np.ndarray, passages: np.ndarray, size: int) -> list[int]:
    """Draw `size` questions on a fifth of the passages, or on more where those have too few."""
    distinct, counts = np.unique(passages, return_counts=True)
    order = np.random.default_rng(0).permutation(len(distinct))
    enough = int(np.searchsorted(np.cumsum(counts[order]), size)) + 1
    taken = max(min(size, len(distinct) // 5), enough)
    return _spread(ids, passages, distinct[order[:taken]], size)


def _spread(ids: np.ndarray, passages: np.ndarray, chosen: np.ndarray, size: int) -> list[int]:
    """Draw questions so that every chosen passage gives one before any gives a second."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(passages, chosen)))
    taken = dict.fromkeys(chosen.tolist(), 0)
    turns = []
    for passage in passages[rows].tolist():
        turns.append(taken[passage])
        taken[passage] += 1
    picked: list[int] = ids[rows[np.argsort(turns, kind="stable")[:size]]].tolist()
    return picked
