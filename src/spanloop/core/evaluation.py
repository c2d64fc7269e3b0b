"""Score answers against a labelled set."""

from collections.abc import Mapping, Sequence

import numpy as np

from spanloop.core.example import Example
from spanloop.core.languages import language_by_script
from spanloop.core.metrics import interval, score_answer


def question_scores(
    examples: Sequence[Example], answers: Sequence[str | None], language: str | None = None
) -> np.ndarray:
    """Score each answer, as [questions, 2] of exact match and F1. A missing answer always scores 0."""
    contexts = {example.context for example in examples}
    rules = {context: language or language_by_script(context) for context in contexts}
    scores = [
        (0.0, 0.0) if answer is None else score_answer(answer, example.gold_texts, rules[example.context])
        for example, answer in zip(examples, answers, strict=True)
    ]
    return np.array(scores).reshape(-1, 2)


def summarise(examples: Sequence[Example], scores: np.ndarray) -> dict[str, float]:
    contexts = [example.context for example in examples]
    summary = {"questions": float(len(examples))}
    for column, name in enumerate(("em", "f1")):
        summary[name] = float(scores[:, column].mean())
        summary[f"{name}_low"], summary[f"{name}_high"] = interval(scores[:, column], contexts)
    unanswerable = np.array([not example.gold_texts for example in examples])
    if unanswerable.any():
        summary["f1_never_answering"] = float(100 * unanswerable.mean())
        summary["f1_unanswerable"] = float(scores[unanswerable, 1].mean())
        if not unanswerable.all():
            summary["em_answerable"], summary["f1_answerable"] = scores[~unanswerable].mean(axis=0).tolist()
    return summary


def both_kinds(summary: Mapping[str, float]) -> str | None:
    """Split a score by whether the questions have an answer. None: the set has only one kind."""
    if "f1_answerable" not in summary:
        return None
    return (
        f"It scores {summary['f1_answerable']:.1f} on answerable and {summary['f1_unanswerable']:.1f} on "
        f"unanswerable questions. Never answering would score {summary['f1_never_answering']:.1f}."
    )
