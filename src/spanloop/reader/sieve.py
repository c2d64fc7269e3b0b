"""Rule out most windows of a long document by their words, before the model reads any.

A question that is asked of many documents is usually answered in similar words, or in the same place. Those
are learned from its labels. A question gets a sieve only if that keeps nearly all unseen answers.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from spanloop.core.example import Example, Question, digest
from spanloop.reader.windows import Tokenised, Window

LONG = 4  # Windows. A shorter document is always read whole.
FEWEST, MOST = 5, 200  # The answered documents that a question's sieve is learned from.
SHARES = (0.25, 0.33, 0.5)  # Of the windows, one of which a sieve keeps.
RECALL = 0.9
FOLDS = 5
CUES = 64  # Tokens.
MARGIN = 16  # The tokens on each side of an answer in which cues are sought.
STRETCH = 64  # The tokens in which cues must stand together.
SMOOTHING = 0.02


class Sieve(TypedDict):
    """It is saved with the model, as JSON."""

    cues: list[int]
    weights: list[float]
    places: list[int]  # The windows that are always kept: 0 is the first, and -1 the last.
    share: float


class AnsweredDocument(NamedTuple):
    tokens: np.ndarray
    windows: list[Window]
    spans: list[tuple[int, int]]

    def is_answered_in(self, windows: Sequence[Window]) -> bool:
        return any(one.first <= first and last < one.stop for one in windows for first, last in self.spans)


def sieve_key(question: Question | Example) -> str:
    return digest(*question.question.casefold().split())


def sift(sieve: Sieve | None, item: Tokenised, windows: list[Window]) -> list[Window]:
    """Keep the windows that are worth reading, in their order."""
    return windows if sieve is None or len(windows) < LONG else _kept(sieve, item.context.ids, windows)


def by_promise(sieve: Sieve, tokens: np.ndarray, windows: list[Window]) -> list[Window]:
    """Sort all windows of a document, the likeliest to hold the answer first."""
    weights = dict(zip(sieve["cues"], sieve["weights"], strict=True))
    places = np.flatnonzero(np.isin(tokens, sieve["cues"]))

    def of_stretch(first: int, stop: int) -> float:
        low, high = np.searchsorted(places, (first, stop))
        return sum(weights[cue] for cue in set(tokens[places[low:high]].tolist()))

    scores = [
        max(of_stretch(at, min(at + STRETCH, one.stop)) for at in range(one.first, one.stop, STRETCH // 2))
        for one in windows
    ]
    for place in sieve["places"]:
        scores[place] = np.inf
    return [windows[i] for i in np.argsort(-np.array(scores), kind="stable")]


def learn_sieves(answered: Sequence[tuple[Example, AnsweredDocument]]) -> dict[str, Sieve]:
    """Learn a sieve for each question that has enough long documents, by `sieve_key`."""
    by_question: dict[str, dict[str, AnsweredDocument]] = defaultdict(dict)
    for example, document in answered:
        if document.spans and len(document.windows) >= LONG:
            by_question[sieve_key(example)][example.context] = document
    sieves = {}
    for key, by_context in by_question.items():
        documents = list(by_context.values())[:MOST]
        if len(documents) >= FEWEST and (share := _safe_share(documents)):
            sieves[key] = _learn(documents, share)
    return sieves


def _kept(sieve: Sieve, tokens: np.ndarray, windows: list[Window]) -> list[Window]:
    count = max(round(sieve["share"] * len(windows)), 2)
    return sorted(by_promise(sieve, tokens, windows)[:count], key=lambda window: window.first)


def _safe_share(documents: list[AnsweredDocument]) -> float | None:
    """Find the smallest share of windows that keeps the answers of documents that were not learned from."""
    for share in SHARES:
        found = 0
        for fold in range(FOLDS):
            sieve = _learn([one for i, one in enumerate(documents) if i % FOLDS != fold], share)
            tried = documents[fold::FOLDS]
            found += sum(one.is_answered_in(_kept(sieve, one.tokens, one.windows)) for one in tried)
        if found >= RECALL * len(documents):
            return share
    return None


def _learn(documents: list[AnsweredDocument], share: float) -> Sieve:
    """Weigh each token by how much oftener it stands at an answer than in any stretch of that length."""
    everywhere = np.bincount(np.concatenate([one.tokens for one in documents]))
    around = [
        one.tokens[max(one.spans[0][0] - MARGIN, 0) : one.spans[0][1] + 1 + MARGIN] for one in documents
    ]
    counts = np.bincount(np.concatenate([np.unique(tokens) for tokens in around]), minlength=len(everywhere))
    by_chance = 1 - (1 - everywhere / everywhere.sum()) ** np.mean([len(tokens) for tokens in around])
    seen = counts / len(documents)
    weights = np.where(counts > 1, seen * np.log((seen + SMOOTHING) / (by_chance + SMOOTHING)), 0)
    cues = [int(cue) for cue in np.argsort(-weights, kind="stable")[:CUES] if weights[cue] > 0]
    places = [
        place
        for place in (0, -1)
        if np.mean([one.is_answered_in([one.windows[place]]) for one in documents]) >= 0.25
    ]
    return Sieve(cues=cues, weights=weights[cues].round(4).tolist(), places=places, share=share)
