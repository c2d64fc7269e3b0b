"""How well two people agree on the questions that both answered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from spanloop.core.label import Label
from spanloop.core.languages import language_by_script
from spanloop.core.metrics import score_answer


@dataclass(frozen=True)
class Agreement:
    questions: int
    f1: float  # Between the first two answers, 0 to 100.
    em: float


def between(first: Label, second: Label, language: str | None = None) -> tuple[float, float]:
    """Exact match and F1 of one label against another. Two "no answer"s agree."""
    ours, theirs = ([answer.text for answer in label.answers] or [""] for label in (first, second))
    return max(score_answer(a, [b], language or language_by_script(a + b)) for a, b in product(ours, theirs))


def agreement(by_question: Iterable[Sequence[Label]], language: str | None = None) -> Agreement | None:
    """Compare the first two answers among each question's current labels. None: no question has two."""
    scores = []
    for labels in by_question:
        answers = [label for label in labels if label.kind == "answer" and label.source != "review"]
        if len(answers) > 1:
            scores.append(between(answers[0], answers[1], language))
    if not scores:
        return None
    em, f1 = (sum(column) / len(scores) for column in zip(*scores, strict=True))
    return Agreement(len(scores), f1, em)
