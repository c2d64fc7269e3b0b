"""What someone said about a question, and what several such labels add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from spanloop.core.example import Answer, Example, Question

# "flag" is a bad question. "undo" and "retract" only withdraw the row that they replace.
Kind = Literal["answer", "skip", "flag", "undo", "retract"]
LabelSource = Literal["oracle", "existing", "page", "label-studio", "file", "python", "review", "feedback"]
FREE_SOURCES = ("existing", "feedback")  # Their labels were given outside the campaign, and cost it nothing.

# The annotators of the labels that no person gave in this campaign.
ORACLE, EXISTING = "oracle", "existing"
FEEDBACK = "feedback"  # Stands for the strategy of a batch that came from production.


@dataclass(frozen=True, slots=True)
class Entry:
    """What someone says of a question, on its way to becoming a label."""

    question_id: int
    annotator: str
    source: LabelSource
    kind: Kind = "answer"
    answers: tuple[Answer, ...] = ()
    aliases: tuple[str, ...] = ()
    seconds: float | None = None
    suggested: bool = False
    token: str | None = None  # Names one submission, so that a repeat adds nothing.


@dataclass(frozen=True, slots=True)
class Label:
    id: int
    question_id: int
    annotator: str
    source: LabelSource
    kind: Kind
    answers: tuple[Answer, ...]  # An answer without spans says that the context has none.
    aliases: tuple[str, ...]
    seconds: float | None  # Of active work; None where nothing measured it.
    suggested: bool  # The annotator accepted the model's answer.
    replaces: int | None
    at: float


@dataclass(frozen=True, slots=True)
class Outcome:
    gold: tuple[Label, ...]  # The labels to train or test on. Empty: the question has no usable answer.
    needs: int  # Further people who must answer.
    reserve: int  # The most labels that it may still take, a third person's included.


def current_labels(labels: Sequence[Label]) -> list[Label]:
    """The labels that nothing has replaced or withdrawn."""
    replaced = {label.replaces for label in labels}
    return [label for label in labels if label.id not in replaced and label.kind not in ("undo", "retract")]


def by_question(labels: Iterable[Label]) -> dict[int, list[Label]]:
    groups = defaultdict(list)
    for label in labels:
        groups[label.question_id].append(label)
    return dict(groups)


def settle(labels: Sequence[Label], wanted: int) -> Outcome:
    """Decide what one question's current labels add up to, where `wanted` people should answer it."""
    for label in labels:
        if label.source == "review":
            return Outcome((label,) if label.kind == "answer" else (), 0, 0)
    if any(label.kind == "flag" for label in labels):
        return Outcome((), 0, 0)
    spans = tuple(label for label in labels if label.kind == "answer" and label.answers)
    nones = tuple(label for label in labels if label.kind == "answer" and not label.answers)
    closed = not wanted or any(label.kind == "skip" for label in labels)
    if spans and len(spans) == len(nones):  # A third person decides whether there is an answer.
        return Outcome((), 0, 0) if closed else Outcome((), 1, 1)
    needs = 0 if closed else max(wanted - len(spans) - len(nones), 0)
    may_need_a_third = needs > 0 and wanted > 1
    return Outcome(max(spans, nones, key=len), needs, needs + 1 if may_need_a_third else needs)


def labelled(question: Question, gold: Sequence[Label]) -> Example:
    """The question with the answers of all its gold labels."""
    answers = tuple(dict.fromkeys(answer for label in gold for answer in label.answers))
    aliases = tuple(dict.fromkeys(alias for label in gold for alias in label.aliases))
    return Example(question.id, question.question, question.context, answers, aliases)
