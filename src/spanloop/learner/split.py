"""Split questions into test data and training data. No draw depends on the campaign's seed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Literal

import numpy as np

from spanloop.core.example import Example, question_key
from spanloop.core.words import words
from spanloop.learner.copies import FEW, CopyFinder

HoldoutBy = Literal["context", "question"]
FEWEST_PASSAGES = 20  # That a test set is spread over, where there are so many.


def first_copies(examples: Iterable[Example]) -> Iterator[Example]:
    """Leave out every example whose question and passage came before."""
    seen: set[int] = set()
    for example in examples:
        if (key := question_key(example)) not in seen:
            seen.add(key)
            yield example


def overlapping_test_data(
    by: HoldoutBy,
    tests: Sequence[Example],
    passages: Iterable[tuple[int, str]],
    questions_on: Callable[[list[int]], Iterable[tuple[int, int, str]]],
    questions_only: Sequence[Example] = (),
) -> set[int]:
    """Find the ids of the pool's questions that must not be trained on.

    Those are the questions on a test passage or a near copy of one: all of them by context, and else those
    that ask what a test question asks. The passages of `questions_only` are never taken whole.
    `passages` are the pool's, by number. `questions_on` gives id, passage and text of the questions on some.
    """
    finder = CopyFinder([*tests, *questions_only])
    copies: dict[int, list[Example]] = defaultdict(list)
    suspects = defaultdict(list)
    for number, context in passages:
        for known, resemblance in finder.resembling(context):
            if resemblance.is_copy:
                copies[number] += known.examples
            elif resemblance.is_suspect:
                suspects[known].append(number)
    for known, numbers in suspects.items():
        for number in numbers if len(numbers) <= FEW else ():
            copies[number] += known.examples

    takes_passage = set(tests) if by == "context" else set()
    whole = {number for number, examples in copies.items() if not takes_passage.isdisjoint(examples)}
    asked = {
        (number, *words(example.question)) for number, examples in copies.items() for example in examples
    }
    return {
        question_id
        for question_id, number, question in questions_on(list(copies))
        if number in whole or (number, *words(question)) in asked
    }


def draw_holdout(
    by: HoldoutBy,
    ids: np.ndarray,
    passages: np.ndarray,
    size: int,
    asked: Collection[int] = (),
    held: Collection[int] = (),
    together: int = 1,
) -> list[int]:
    """Draw up to `size` test questions from the free ones. By context, they take a fifth of all at most.

    `asked` are the passages of the questions asked so far, and `held` those of them that are test data.
    Documents may stand in the place of passages. So many questions of one are taken `together`, if that
    leaves enough of them.
    """
    if by == "question":
        return draw_questions(ids, size)
    asked_passages = np.array(list(asked), dtype=np.int64)
    allowed = max(len(np.union1d(passages, asked_passages)) // 5 - len(held), 0)
    distinct, counts = np.unique(passages, return_counts=True)
    order = np.random.default_rng(0).permutation(len(distinct))
    # Holding out an asked passage would take its training labels away, so those come last.
    order = order[np.argsort(np.isin(distinct[order], asked_passages), kind="stable")]
    enough = int(np.searchsorted(np.cumsum(counts[order].clip(max=together)), size)) + 1
    return _spread(ids, passages, distinct[order[: min(max(enough, FEWEST_PASSAGES), size, allowed)]], size)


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
