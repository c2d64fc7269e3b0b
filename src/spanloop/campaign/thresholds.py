"""Find the confidence from which a model's answers reach a precision on new questions.

The threshold at which a small test set just reaches the precision falls short half of the time. So the chance
of a right answer is fitted as a rising curve of the confidence, and a threshold must hold for most of the
curves that the test set leaves plausible.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spanloop.core.review import Thresholds
from spanloop.ledger.rounds import Tally

CERTAINTY = 0.85  # With which the unflagged answers are to reach the precision.
PRECISIONS = (0.7, 0.8, 0.9, 0.95)  # Those that are offered beside the campaign's own.
FEWEST = 10  # Test answers that must lie above a threshold.
# Confidences are counted in bins of their log odds, so that 0.99 and 0.999 stay apart.
LOG_ODDS = np.arange(-4, 12.1, 0.5)
EDGES = np.concatenate([[0], (1 / (1 + np.exp(-LOG_ODDS[1:]))).round(6)])

# The curves: ceiling * sigmoid(level + slope * log odds). Even the surest answers may count as wrong.
_CEILING, _LEVEL, _SLOPE = (
    axis.reshape(-1, 1)
    for axis in np.meshgrid(
        [0.7, 0.8, 0.86, 0.9, 0.93, 0.96, 0.98, 0.995, 0.9999],
        np.linspace(-4, 6, 31),
        np.linspace(0, 1.5, 13),
    )
)


@dataclass(frozen=True)
class Promise:
    """What a model can do at one precision."""

    precision: float
    thresholds: Thresholds
    answered: float  # The share of the test questions that get a span which needs no review.
    abstained: float  # And the share that get such a "no answer".


def tally(answers: Sequence[str], confidences: Sequence[float], right: np.ndarray) -> Tally:
    """Count the answers, and the right ones, by confidence. Spans and abstentions are counted apart."""
    bins = np.searchsorted(EDGES, confidences, side="right") - 1
    is_span = np.array([answer != "" for answer in answers], dtype=bool)
    return {
        kind: [(int(i), int((rows & (bins == i)).sum()), int(right[rows & (bins == i)].sum())) for i in found]
        for kind, rows in (("span", is_span), ("no_answer", ~is_span))
        if len(found := np.unique(bins[rows]))
    }


def promise(counts: Tally, precision: float) -> Promise:
    """Choose both thresholds for a precision, from a model's answers to the test set."""
    questions = sum(count for of_kind in counts.values() for _, count, _ in of_kind) or 1
    (span, spans), (no_answer, abstentions) = (
        _threshold(counts.get(kind, []), precision) for kind in ("span", "no_answer")
    )
    return Promise(precision, Thresholds(span, no_answer), spans / questions, abstentions / questions)


def are_too_few(counts: Tally, precision: float) -> bool:
    """Is it for want of labels that spans have no threshold? Then the surest do reach the precision."""
    spans = sorted(counts.get("span", []), reverse=True)
    given, right = (np.cumsum([row[column] for row in spans]) for column in (1, 2))
    return not spans or given[-1] < FEWEST or bool(((right >= precision * given) & (given >= FEWEST)).any())


def _threshold(counts: Sequence[tuple[int, int, int]], precision: float) -> tuple[float | None, int]:
    """Find the lowest threshold that holds, and the number of answers that it lets through."""
    if sum(count for _, count, _ in counts) < FEWEST:
        return None, 0
    bins, given, right = np.array(sorted(counts, reverse=True)).T
    log_odds = LOG_ODDS[bins] - np.average(LOG_ODDS[bins], weights=given)
    chance = _CEILING / (1 + np.exp(-_LEVEL - _SLOPE * log_odds))
    evidence = (right * np.log(chance) + (given - right) * np.log1p(-chance)).sum(axis=1)
    weights = np.exp(evidence - evidence.max())

    passed = np.cumsum(given)
    expected = np.cumsum(chance * given, axis=1) / passed
    certainty = (weights[:, None] * (expected >= precision)).sum(axis=0) / weights.sum()
    holds = (certainty >= CERTAINTY) & (passed >= FEWEST) & (np.cumsum(right) >= precision * passed)
    if not holds.any():
        return None, 0
    lowest = np.flatnonzero(holds)[-1]
    return float(EDGES[bins[lowest]]), int(passed[lowest])
