"""Turn labelled questions into training windows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from spanloop.core.example import Example
from spanloop.core.recipe import Recipe
from spanloop.reader.limits import Limits
from spanloop.reader.sieve import AnsweredDocument, Sieve, by_promise, learn_sieves, sieve_key
from spanloop.reader.windows import Window, Windower

MAX_SPANS = 16
NOT_HERE = [(0, 0)]
TRIED_WINDOWS = 6  # Of a question, in the search for the one that fools the model most.


@dataclass(frozen=True, slots=True)
class Target:
    window: Window
    spans: list[tuple[int, int]]  # Positions in the window. (0, 0), the first token, is "not here".


# Says of each window how far the model is from its target.
Losses = Callable[[list[Target]], list[float]]


@dataclass(frozen=True)
class TrainingSet:
    groups: list[list[Target]]  # A question's windows with the answer, or its windows without.
    limits: Limits
    unfit: int  # Questions left out because no window holds a whole answer.
    windows_of_a_kind: int  # A long context has many without the answer. Each epoch draws so many anew.

    @property
    def windows_per_epoch(self) -> int:
        return sum(min(len(group), self.windows_of_a_kind) for group in self.groups)

    def shuffled(self, rng: np.random.Generator, losses: Losses | None = None) -> Iterator[Target]:
        """One epoch after another, without end.

        With `losses`, every epoch after the first has each question's window that fooled the model most.
        """
        hardest: dict[int, Target] = {}
        for done in count():
            if done == 1 and losses:
                hardest = self._hardest(losses)
            epoch = []
            for place, group in enumerate(self.groups):
                drawn = [group[i] for i in (rng.permutation(len(group)) if len(group) > 1 else [0])]
                if hard := hardest.get(place):
                    drawn = [hard, *(target for target in drawn if target is not hard)]
                epoch += drawn[: self.windows_of_a_kind]
            yield from (epoch[i] for i in rng.permutation(len(epoch)))

    def _hardest(self, losses: Losses) -> dict[int, Target]:
        """Find the window without an answer that looks most as if it had one, by the place of its group."""
        tried = {
            place: group[:TRIED_WINDOWS]
            for place, group in enumerate(self.groups)
            if len(group) > self.windows_of_a_kind and group[0].spans == NOT_HERE
        }
        return {place: group[int(np.argmax(losses(group)))] for place, group in tried.items()}


def training_set(
    windower: Windower, examples: Sequence[Example], recipe: Recipe, limits: Limits | None = None
) -> TrainingSet:
    """Cut the examples into windows. Unless they are given, the limits follow from the labels."""
    items = windower.tokenise(examples)
    all_spans = [
        sorted({span for answer in example.answers or () if (span := item.context.token_span(answer))})
        for example, item in zip(examples, items, strict=True)
    ]
    lengths = [last - first + 1 for spans in all_spans for first, last in spans] or [1]
    learns_limits = limits is None
    limits = limits or Limits(
        max_answer=max(recipe.answer_tokens, int(np.quantile(lengths, 0.99, method="higher"))),
        overlap=max(recipe.overlap_tokens, *lengths),
        abstains=any(example.answers == () for example in examples),
    )
    documents = [
        AnsweredDocument(item.context.ids, windower.windows(item, limits.overlap), spans)
        for item, spans in zip(items, all_spans, strict=True)
    ]
    if learns_limits and recipe.sieves:
        limits = replace(limits, sieves=learn_sieves(list(zip(examples, documents, strict=True))))

    groups, unfit = [], 0
    for example, document in zip(examples, documents, strict=True):
        positive, negative, spans = [], [], document.spans
        sieve = limits.sieves.get(sieve_key(example))
        for window in _to_try_first(document, sieve) if recipe.hard_windows else document.windows:
            shift = window.context_at - window.first
            touched = [(first, last) for first, last in spans if last >= window.first and first < window.stop]
            whole = [(a + shift, b + shift) for a, b in touched if a >= window.first and b < window.stop]
            if whole:
                positive.append(Target(window, whole[:MAX_SPANS]))
            elif not touched:  # A window with part of an answer teaches nothing true.
                negative.append(Target(window, NOT_HERE))
        if example.answers and not positive:
            unfit += 1
        else:
            groups += [group for group in (positive, negative) if group]
    return TrainingSet(groups, limits, unfit, recipe.windows_of_a_kind)


def _to_try_first(document: AnsweredDocument, sieve: Sieve | None) -> list[Window]:
    """Order windows for the search for hard ones: those that the sieve lets through, or from all over."""
    windows = document.windows
    if len(windows) <= TRIED_WINDOWS:
        return windows
    if sieve:
        return by_promise(sieve, document.tokens, windows)
    return [windows[i] for i in np.random.default_rng(len(document.tokens)).permutation(len(windows))]
