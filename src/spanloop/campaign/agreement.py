"""How well two people agree on the questions that both answered blind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from spanloop.core.annotators import person
from spanloop.core.label import Label, settle
from spanloop.core.languages import language_by_script
from spanloop.core.metrics import score_answer


@dataclass(frozen=True)
class Agreement:
    questions: int
    f1: float  # Between the first two blind answers, 0 to 100.
    em: float


def between(first: Label, second: Label, language: str | None = None) -> tuple[float, float]:
    """Exact match and F1 of one label against another. Two "no answer"s agree."""
    ours, theirs = ([answer.text for answer in label.answers] or [""] for label in (first, second))
    return max(score_answer(a, [b], language or language_by_script(a + b)) for a, b in product(ours, theirs))


def blind_answers(history: Sequence[Label]) -> list[Label]:
    """Pick each person's last answer to a question from before they could read another's.

    Review shows a person the other answers as soon as they have a label of their own. The ledger does not say
    who looked, so whatever they change from then on is left out. A retracted answer counts for nothing.
    """
    standing: dict[str, Label] = {}
    blind: dict[str, Label] = {}
    could_read: set[str] = set()
    shown_to_all = False  # Review shows a question to everyone once it needs nobody more.
    for label in history:
        who = person(label.annotator)
        if label.source == "review":
            could_read.update([who, *standing])
            continue
        if shown_to_all:
            could_read.add(who)
        standing.pop(who, None)
        if label.kind not in ("undo", "retract"):
            standing[who] = label
        if label.kind == "retract" or who not in could_read:
            blind.pop(who, None)
        if label.kind == "answer" and who not in could_read:
            blind[who] = label
        answered = {name for name, given in standing.items() if given.kind == "answer"}
        could_read.update(name for name in standing if answered - {name})
        shown_to_all = shown_to_all or (len(answered) > 1 and not settle(list(standing.values()), 2).needs)
    return list(blind.values())


def agreement(histories: Iterable[Sequence[Label]], language: str | None = None) -> Agreement | None:
    """Compare the first two blind answers in each question's history. None: no question has two."""
    scores = []
    for history in histories:
        answers = blind_answers(history)
        if len(answers) > 1:
            scores.append(between(answers[0], answers[1], language))
    if not scores:
        return None
    em, f1 = (sum(column) / len(scores) for column in zip(*scores, strict=True))
    return Agreement(len(scores), f1, em)
