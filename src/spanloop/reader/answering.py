"""From questions to predictions, for any engine that can run windows. It needs numpy alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from spanloop.core.example import Example, Question
from spanloop.core.prediction import TOP_SPANS, Prediction, Span
from spanloop.reader.decoding import decode, distributions
from spanloop.reader.limits import Limits
from spanloop.reader.sieve import sieve_key, sift
from spanloop.reader.tidying import tidy
from spanloop.reader.windows import Context, Window, Windower

DECODE_TOKENS = 1 << 19

# Gives the logits of all windows as [tokens, 2], and where in them each window's begin.
Engine = Callable[[list[Window]], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class _Group:
    """Questions whose contexts are of about one length, and what the model makes of them."""

    places: list[int]
    contexts: list[Context]
    distribution: np.ndarray  # See `distributions`.


def answer_chunk(
    engine: Engine, windower: Windower, limits: Limits, questions: Sequence[Question], top: int = TOP_SPANS
) -> list[Prediction]:
    """Answer questions that fit into memory together, each with its `top` likeliest answers."""
    predictions: dict[int, Prediction] = {}
    for group in _read(engine, windower, limits, questions):
        # More spans are sought than are kept, since some turn out to differ only in punctuation.
        decoded = decode(group.distribution, _edges(group), limits.max_answer, 2 * max(top, TOP_SPANS))
        columns = (decoded.first, decoded.last, decoded.probability, decoded.no_answer, decoded.entropy)
        rows = zip(group.places, group.contexts, *(column.tolist() for column in columns), strict=True)
        predictions |= {place: _prediction(limits, top, *values) for place, *values in rows}
    return [predictions[i] for i in range(len(questions))]


def weigh_chunk(
    engine: Engine, windower: Windower, limits: Limits, examples: Sequence[Example]
) -> list[float]:
    """Give the probability of each example's label: of its likeliest span, or of "no answer"."""
    probabilities = [0.0] * len(examples)
    for group in _read(engine, windower, limits, [example.without_answers() for example in examples]):
        for place, context, (start, end) in zip(
            group.places, group.contexts, group.distribution, strict=True
        ):
            answers = examples[place].answers
            spans = filter(None, map(context.token_span, answers)) if answers else [(-1, -1)]
            scores = [float(start[first + 1] + end[last + 1]) for first, last in spans]
            probabilities[place] = float(np.exp(max(scores, default=-np.inf)))
    return probabilities


def chunks(questions: Sequence[Question | Example], batch_tokens: int) -> list[list[int]]:
    """The places of the questions that are batched together. No prediction depends on another chunk."""
    # Questions on one context come together, so that it is tokenised once.
    order = sorted(range(len(questions)), key=lambda i: (len(questions[i].context), questions[i].context))
    # A chunk of about 16 batches bounds the memory; a token is about four characters.
    return list(_groups(order, lambda i: len(questions[i].context) + 64, 64 * batch_tokens))


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group the places of items so that each group fits the budget when it is padded to its longest."""
    return _groups(sorted(range(len(lengths)), key=lengths.__getitem__), lengths.__getitem__, budget)


def _groups(ascending: Sequence[int], size: Callable[[int], int], budget: int) -> Iterator[list[int]]:
    group: list[int] = []
    for item in ascending:
        if group and (len(group) + 1) * size(item) > budget:
            yield group
            group = []
        group.append(item)
    if group:
        yield group


def _read(
    engine: Engine, windower: Windower, limits: Limits, questions: Sequence[Question]
) -> Iterator[_Group]:
    items = windower.tokenise(questions)
    windows = [
        sift(limits.sieves.get(sieve_key(question)), item, windower.windows(item, limits.overlap))
        for question, item in zip(questions, items, strict=True)
    ]
    logits, flat_starts = engine([window for of_question in windows for window in of_question])
    logits = np.concatenate([logits, np.full((1, 2), -np.inf, logits.dtype)])  # For padding, at -1.
    bounds = np.cumsum([0, *map(len, windows)])
    starts = [flat_starts[low:high] for low, high in pairwise(bounds)]

    lengths = [max(len(item.context.ids), 1) for item in items]
    for group in by_length(lengths, DECODE_TOKENS):
        places = np.full((len(group), lengths[group[-1]]), -1)
        null = np.full((len(group), 2), -np.inf, logits.dtype)
        for row, i in enumerate(group):
            _place_tokens(places[row], windows[i], starts[i])
            if limits.abstains:  # There is no answer only if even the most promising window says so.
                nulls = logits[starts[i]]
                null[row] = nulls[nulls.sum(axis=1).argmin()]
        yield _Group(group, [items[i].context for i in group], distributions(logits[places], null))


def _place_tokens(places: np.ndarray, windows: list[Window], starts: np.ndarray) -> None:
    """Note where each token's logits are. It is read in the window where it lies further from the edge."""
    cuts = [0, *((left.stop + right.first) // 2 for left, right in pairwise(windows)), windows[-1].stop]
    for window, start, (low, high) in zip(windows, starts, pairwise(cuts), strict=True):
        shift = start + window.context_at - window.first
        low, high = max(low, window.first), min(high, window.stop)  # A sieve leaves gaps.
        places[low:high] = np.arange(low + shift, high + shift)


def _edges(group: _Group) -> np.ndarray:
    edges = np.zeros((len(group.contexts), group.distribution.shape[2] - 1, 2), dtype=bool)
    for row, context in enumerate(group.contexts):
        if row and group.contexts[row - 1] is context:
            edges[row] = edges[row - 1]
        else:
            edges[row, : len(context.ids)] = context.edges()
    return edges


def _prediction(
    limits: Limits,
    top: int,
    context: Context,
    firsts: list[int],
    lasts: list[int],
    probabilities: list[float],
    no_answer: float,
    entropy: float,
) -> Prediction:
    distinct: dict[tuple[int, int], float] = {}
    for first, last, probability in zip(firsts, lasts, probabilities, strict=True):
        if probability > 0 and len(distinct) < top:
            start, end = int(context.offsets[first, 0]), int(context.offsets[last, 1])
            if edges := tidy(context.text, start, end):
                distinct.setdefault(edges, probability)  # The likeliest comes first.
    spans = tuple(Span(context.text[start:end], start, p) for (start, end), p in distinct.items())
    prediction = Prediction(spans, entropy, len(context.ids), no_answer)
    if limits.abstains:
        return prediction.abstaining_at(limits.no_answer_odds, top)
    # The tokenizer may keep nothing of the context, or the model may point only at punctuation.
    return prediction if spans else replace(prediction, spans=(Span("", 0, 0.0),))
