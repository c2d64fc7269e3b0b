"""Fill a batch: draw candidates, let the strategy score them, and take the best that the caps allow."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from spanloop.core.errors import InputError
from spanloop.core.example import Question
from spanloop.core.prediction import Prediction
from spanloop.sampling.candidates import Candidates, Predict
from spanloop.sampling.duplicates import content_words, near_duplicates
from spanloop.sampling.pool import Pool, counts_of, open_contexts, turns
from spanloop.sampling.strategies import load_strategy

CANDIDATES_PER_PICK = 5
# Near-duplicates can leave a batch short. It is topped up, but not at the price of scoring the whole pool.
MAX_DRAWS = 4


@dataclass(frozen=True, slots=True)
class Pick:
    key: int
    score: float  # Higher is more informative, on the strategy's own scale.
    strategy: str  # The one that chose it: `random`, where the one asked for had no model to use.


class _NoModel(Exception):
    """A strategy asked for predictions before any model answers questions."""


def select(
    pool: Pool,
    size: int,
    *,
    strategy: str,
    seed: int,
    predict: Predict | None,
    competence: float | None = None,
    per_context: int | None = None,
    max_contexts: int | None = None,
    candidates: int | Literal["all"] | None = None,
    together: int = 1,
) -> list[Pick]:
    """Pick up to `size` questions, the most informative first. None at all: nothing can be asked any more.

    Without `predict`, a strategy that needs a model picks what `random` would. A pick brings further
    questions of its context along, up to so many `together`.
    """
    limit = len(pool.keys) if candidates == "all" else max(size, candidates or CANDIDATES_PER_PICK * size)

    def fill(name: str) -> list[Pick]:
        chosen = load_strategy(name)
        order_rng, contexts_rng, strategy_rng = np.random.default_rng(seed).spawn(3)
        waiting = order_rng.permutation(len(pool.keys))
        if max_contexts is not None:
            allowed = open_contexts(pool, max_contexts, per_context, contexts_rng)
            waiting = waiting[np.isin(pool.contexts[waiting], allowed)]
        batch = _Batch(pool, size, per_context or math.inf, together, order_rng)
        for _ in range(MAX_DRAWS):
            if not batch.missing:
                break
            drawn, waiting = np.split(batch.queue(waiting, limit, chosen.spread), [limit])
            if not len(drawn):
                break
            contexts = pool.contexts[drawn]
            view = Candidates(
                pool.keys[drawn],
                contexts,
                counts_of(contexts, batch.asked),
                batch.missing,
                competence,
                strategy_rng,
                pool.fetch,
                predict or _no_model,
            )
            batch.take(view, _checked(name, chosen.score(view), len(drawn)), name)
        return sorted(batch.picks, key=lambda pick: -pick.score)

    try:
        return fill(strategy)
    except _NoModel:
        return fill("random")


def _checked(strategy: str, returned: ArrayLike, candidates: int) -> np.ndarray:
    with suppress(TypeError, ValueError):
        scores = np.asarray(returned, dtype=float)
        if scores.shape == (candidates,) and np.isfinite(scores).all():
            return scores
    raise InputError(f"The strategy {strategy} must return a list with one finite score for each candidate.")


def _no_model(questions: Sequence[Question]) -> list[Prediction]:
    raise _NoModel


class _Batch:
    def __init__(
        self, pool: Pool, size: int, per_context: float, together: int, rng: np.random.Generator
    ) -> None:
        self.picks: list[Pick] = []
        self.asked = Counter(pool.asked)
        self._pool, self._size, self._per_context = pool, size, per_context
        self._together, self._rng = together, rng
        self._wordings: dict[int, list[frozenset[str]]] = defaultdict(list)

    @property
    def missing(self) -> int:
        return self._size - len(self.picks)

    def queue(self, waiting: np.ndarray, limit: int, spread: bool) -> np.ndarray:
        """The places in the pool that may still be asked, in the order in which they become candidates."""
        if not spread and self._per_context == math.inf:
            return waiting
        contexts = self._pool.contexts[waiting]
        asked, turn = counts_of(contexts, self.asked), turns(contexts)
        room = self._per_context - asked
        # A crowded context must not fill the draw with more questions than its cap can choose among.
        delay = asked + turn if spread else turn >= room * (limit // self._size)
        return waiting[room > 0][np.argsort(delay[room > 0], kind="stable")]

    def take(self, candidates: Candidates, scores: np.ndarray, strategy: str) -> None:
        for place, question in self._best_first(candidates, scores):
            context, score = int(candidates.contexts[place]), float(scores[place])
            if self._add(Pick(int(candidates.keys[place]), score, strategy), context, question):
                self._add_companions(context, score, strategy)
            if not self.missing:
                return

    def _add(self, pick: Pick, context: int, question: Question) -> bool:
        words = content_words(question.question)
        repeats = any(near_duplicates(words, other) for other in self._wordings[context])
        if repeats or self.asked[context] >= self._per_context:
            return False
        self.picks.append(pick)
        self.asked[context] += 1
        self._wordings[context].append(words)
        return True

    def _add_companions(self, context: int, score: float, strategy: str) -> None:
        """Take more of a picked question's context. They share its score, and so its place in the queue."""
        if self._together == 1:
            return
        keys = self._pool.keys[self._pool.contexts == context]
        unpicked = keys[~np.isin(keys, [pick.key for pick in self.picks])]
        drawn = self._rng.permutation(unpicked)[: min(self._together - 1, self.missing)].tolist()
        for key, question in zip(drawn, self._pool.fetch(drawn), strict=True):
            self._add(Pick(key, score, strategy), context, question)

    def _best_first(self, candidates: Candidates, scores: np.ndarray) -> Iterator[tuple[int, Question]]:
        """Texts come a page at a time, since the candidates may be the whole pool."""
        ranking = np.argsort(-scores, kind="stable")
        for start in range(0, len(ranking), self._size):
            page = ranking[start : start + self._size]
            yield from zip(page.tolist(), candidates.fetch(candidates.keys[page].tolist()), strict=True)
