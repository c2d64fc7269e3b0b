"""The labels as a reviewer sees them, the doubtful ones first."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from spanloop.campaign.agreement import between
from spanloop.core.errors import InputError
from spanloop.core.label import Label, by_question, current_labels
from spanloop.ledger import Transaction, asked, labels
from spanloop.ledger.asked import Heading

PAGE_SIZE = 100
DOUBTFUL = ("disagreement", "bad question", "withdrawn", "skipped")  # In the order of the list.


@dataclass(frozen=True)
class Item:
    id: int
    name: str
    question: str
    status: str
    agreement: float  # The lowest F1 between two of its answers.
    labels: list[Label]  # The current ones.


@dataclass(frozen=True)
class Listing:
    entries: list[Item]
    total: int
    hidden: int  # Questions that the reviewer may yet be asked.


def listing(db: Transaction, reviewer: str, search: str = "", offset: int = 0) -> Listing:
    """List a page of labelled questions. `search` is looked for in ids, questions and annotators' names."""
    histories = by_question(labels.history(db))
    rows = asked.headings(db)
    entries, hidden = [], 0
    for question_id, history in sorted(histories.items(), key=lambda item: -item[1][-1].id):
        found = _entry(rows[question_id], history)
        texts = (found.name, found.question, *(label.annotator for label in found.labels))
        if _is_blind(rows[question_id], history, reviewer):
            hidden += 1
        elif found.status != "open" and any(search.casefold() in text.casefold() for text in texts):
            entries.append(found)
    entries.sort(key=_urgency)
    return Listing(entries[offset : offset + PAGE_SIZE], len(entries), hidden)


def entry(db: Transaction, question_id: int, reviewer: str) -> Item:
    row = asked.headings(db, question_id).get(question_id)
    if row is None:
        raise InputError("This question is not in the campaign, or no longer.")
    history = labels.history(db, question_id)
    if _is_blind(row, history, reviewer):
        raise InputError("This question waits for another person, who must not see the earlier answers.")
    return _entry(row, history)


def _is_blind(row: Heading, history: Sequence[Label], reviewer: str) -> bool:
    """Must the answers stay hidden from this reviewer, who may yet be asked for an independent one?"""
    given = [label for label in history if label.annotator == reviewer]
    has_answered = bool(given) and (given[-1].kind != "undo" or given[-1].source == "review")
    return row.needs > 0 and bool(current_labels(history)) and not has_answered


def _entry(row: Heading, history: Sequence[Label]) -> Item:
    current = current_labels(history)
    answers = [label for label in current if label.kind == "answer"]
    agreement = min((between(*pair)[1] for pair in combinations(answers, 2)), default=100)
    if any(label.source == "review" for label in current):
        status = "corrected"
    elif agreement < 100:
        status = "disagreement"
    elif any(label.kind == "flag" for label in current):
        status = "bad question"
    elif answers:
        status = "agreed" if len(answers) > 1 else "answered"
    elif current:
        status = "skipped"
    else:
        status = "withdrawn" if any(label.kind == "retract" for label in history) else "open"
    return Item(row.question_id, row.name, row.question, status, agreement, current)


def _urgency(entry: Item) -> tuple[int, float]:
    return (DOUBTFUL.index(entry.status), entry.agreement) if entry.status in DOUBTFUL else (len(DOUBTFUL), 0)
