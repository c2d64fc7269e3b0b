"""Turn labelled questions into training windows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spanloop.core.example import Example
from spanloop.core.recipe import Recipe
from spanloop.reader.limits import Limits
from spanloop.reader.windows import Context, Window, Windower

MAX_SPANS = 16


@dataclass(frozen=True, slots=True)
class SoftExample(Example):
    """A question with a teacher's likeliest answers. What their shares leave is that of "no answer"."""

    shares: tuple[float, ...] = ()  # One for each answer.


@dataclass(frozen=True, slots=True)
class Target:
    window: Window
    spans: list[tuple[int, int]]  # Positions in the window. (0, 0), the first token, is "not here".
    shares: Sequence[float] = ()  # The probability to give each span. Empty: any of them is right.


@dataclass(frozen=True)
class TrainingSet:
    groups: list[list[Target]]  # A question's windows with the answer, or its windows without.
    limits: Limits
    unfit: int  # Questions left out because no window holds a whole answer.
    windows_of_a_kind: int  # A long context has many without the answer. Each epoch draws so many anew.

    @property
    def windows_per_epoch(self) -> int:
        return sum(min(len(group), self.windows_of_a_kind) for group in self.groups)

    def shuffled(self, rng: np.random.Generator) -> Iterator[Target]:
        """One epoch after another, without end."""
        while True:
            epoch = [
                group[i]
                for group in self.groups
                for i in (rng.permutation(len(group))[: self.windows_of_a_kind] if len(group) > 1 else [0])
            ]
            yield from (epoch[i] for i in rng.permutation(len(epoch)))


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
    limits = limits or Limits(
        max_answer=max(recipe.answer_tokens, int(np.quantile(lengths, 0.99, method="higher"))),
        overlap=max(recipe.overlap_tokens, *lengths),
        abstains=any(example.answers == () for example in examples),
    )

    groups, unfit = [], 0
    for example, item, spans in zip(examples, items, all_spans, strict=True):
        positive, negative = [], []
        for window in windower.windows(item, limits.overlap):
            shift = window.context_at - window.first
            touched = [(first, last) for first, last in spans if last >= window.first and first < window.stop]
            whole = [(a + shift, b + shift) for a, b in touched if a >= window.first and b < window.stop]
            if whole and isinstance(example, SoftExample):
                positive.append(_soft_target(example, item.context, window))
            elif whole:
                positive.append(Target(window, whole[:MAX_SPANS]))
            elif not touched:  # A window with part of an answer teaches nothing true.
                negative.append(Target(window, [(0, 0)]))
        if example.answers and not positive:
            unfit += 1
        else:
            groups += [group for group in (positive, negative) if group]
    return TrainingSet(groups, limits, unfit, recipe.windows_of_a_kind)


def _soft_target(example: SoftExample, context: Context, window: Window) -> Target:
    """Give the answers in a window their shares, and "not here" the rest."""
    shift, spans, shares = window.context_at - window.first, [], []
    for answer, share in zip(example.answers or (), example.shares, strict=True):
        span = context.token_span(answer)
        if span and span[0] >= window.first and span[1] < window.stop:
            spans.append((span[0] + shift, span[1] + shift))
            shares.append(share)
    return Target(window, [*spans, (0, 0)], [*shares, max(1 - sum(shares), 0)])
