"""Distinct variants of a text, or of each example in a training set."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from spanloop.augment.operations import Editor, needs_wordnet
from spanloop.augment.wordnet import require_wordnet
from spanloop.core.errors import InputError
from spanloop.core.example import Example, digest
from spanloop.core.spec import OPERATIONS, Operation

T = TypeVar("T", bound=Hashable)

# A short text has few variants: give up after so many tries for each one wanted.
_TRIES = 8


def recommended(examples: int) -> tuple[float, int]:
    """The paper's alpha and n_aug for a training set of this size."""
    if examples <= 500:
        return 0.05, 16
    return (0.05, 8) if examples < 5000 else (0.1, 4)


def eda(
    text: str, alpha: float = 0.1, n_aug: int = 4, seed: int = 0, operations: Sequence[Operation] = OPERATIONS
) -> list[str]:
    """Up to `n_aug` distinct variants of the text, each with about `alpha` of its words changed."""
    chosen = _prepare(alpha, n_aug, operations)
    editor, rng = Editor(text, alpha), Random(digest(seed, text))
    if _is_foreign(chosen, editor):
        return []
    return _distinct(lambda operation: editor.variant(operation, rng)[0], text, n_aug, chosen, rng)


def augment(
    examples: Sequence[Example],
    *,
    alpha: float | None = None,
    n_aug: int | None = None,
    operations: Sequence[Operation] = OPERATIONS,
    seed: int,
) -> list[Example]:
    """Up to `n_aug` variants of each example, without the originals. None means the paper's value."""
    paper_alpha, paper_n_aug = recommended(len(examples))
    alpha = paper_alpha if alpha is None else alpha
    n_aug = paper_n_aug if n_aug is None else n_aug
    chosen = _prepare(alpha, n_aug, operations)
    return [variant for example in examples for variant in _variants(example, alpha, n_aug, chosen, seed)]


def _variants(
    example: Example, alpha: float, n_aug: int, operations: list[Operation], seed: int
) -> list[Example]:
    # A generator of its own, so that an example's variants do not depend on the other examples.
    rng = Random(digest(seed, example.id))
    questions, contexts = (
        Editor(example.question, alpha),
        Editor(example.context, alpha, example.answers or ()),
    )
    if _is_foreign(operations, questions, contexts):
        return []

    def edit(operation: Operation) -> Example:
        question, _ = questions.variant(operation, rng)
        context, answers = contexts.variant(operation, rng)
        return replace(example, question=question, context=context, answers=answers or example.answers)

    variants = _distinct(edit, example, n_aug, operations, rng)
    return [replace(variant, id=f"{example.id}#eda{number}") for number, variant in enumerate(variants, 1)]


def _is_foreign(operations: list[Operation], *editors: Editor) -> bool:
    """Only English negations and numbers are known, so other text is left alone. Telling takes WordNet."""
    return needs_wordnet(operations) and not all(editor.reads_as_english() for editor in editors)


def _distinct(
    edit: Callable[[Operation], T], original: T, count: int, operations: list[Operation], rng: Random
) -> list[T]:
    """Takes the operations in turn, in a random order so that a small count favours none of them."""
    found = {original: None}
    for operation in rng.sample(operations, len(operations)) * (_TRIES * count):
        if len(found) > count:
            break
        found[edit(operation)] = None
    return list(found)[1:]


def _prepare(alpha: float, n_aug: int, operations: Sequence[Operation]) -> list[Operation]:
    """Checks the settings and WordNet, and returns the operations in a fixed order."""
    if not 0 < alpha <= 1:
        raise InputError(f"EDA's alpha must be above 0 and at most 1, not {alpha}.")
    if n_aug < 0:
        raise InputError(f"EDA's n_aug must not be negative, as {n_aug} is.")
    if not operations or not set(operations) <= set(OPERATIONS):
        raise InputError(f"EDA's operations must be a list from {', '.join(OPERATIONS)}, not {operations!r}.")
    if needs_wordnet(operations):
        require_wordnet()
    return [operation for operation in OPERATIONS if operation in operations]
