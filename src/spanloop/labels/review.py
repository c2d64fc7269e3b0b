"""The labels as a reviewer sees them, the doubtful ones first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from spanloop.campaign.agreement import between
from spanloop.core.errors import InputError
from spanloop.core.example import Answer
from spanloop.core.label import Label, by_question, current_labels, settle
from spanloop.ledger import Transaction, asked, doubts, labels, rounds
from spanloop.ledger.asked import Heading
from spanloop.ledger.doubts import Doubt

PAGE_SIZE = 100
DOUBTFUL = ("doubtful", "disagreement", "bad question", "withdrawn", "skipped")  # In the order of the list.


@dataclass(frozen=True)
class Item:
    id: int
    name: str
    question: str
    status: str
    agreement: float  # The lowest F1 between two of its answers.
    labels: list[Label]  # The current ones.
    revision: int  # The id of its newest row. A decision names it, to show what the reviewer knew.
    doubt: float | None = None  # Where the last audit found these labels doubtful,
    model_answer: Answer | None = None  # and what its model answered. An empty text is "no answer".


@dataclass(frozen=True)
class Listing:
    entries: list[Item]
    total: int
    hidden: int  # Questions that the reviewer may yet be asked.


def listing(db: Transaction, reviewer: str, search: str = "", offset: int = 0) -> Listing:
    """List a page of labelled questions. `search` is looked for in ids, questions and annotators' names."""
    histories = by_question(labels.history(db))
    rows = asked.headings(db)
    doubtful = _doubtful(db)
    entries, hidden = [], 0
    for question_id, history in sorted(histories.items(), key=lambda item: -item[1][-1].id):
        found = _entry(rows[question_id], history)
        texts = (found.name, found.question, *(label.annotator for label in found.labels))
        if _is_blind(rows[question_id], history, reviewer):
            hidden += 1
        elif found.status != "open" and any(search.casefold() in text.casefold() for text in texts):
            entries.append(_with_doubt(found, doubtful.get(question_id)))
    entries.sort(key=_urgency)
    page = [_with_model_answer(db, item, doubtful) for item in entries[offset : offset + PAGE_SIZE]]
    return Listing(page, len(entries), hidden)


def entry(db: Transaction, question_id: int, reviewer: str) -> Item:
    row = asked.headings(db, question_id).get(question_id)
    if row is None:
        raise InputError("This question is not in the campaign, or no longer.")
    history = labels.history(db, question_id)
    if _is_blind(row, history, reviewer):
        raise InputError("This question waits for another person, who must not see the earlier answers.")
    doubtful = _doubtful(db)
    return _with_model_answer(db, _with_doubt(_entry(row, history), doubtful.get(question_id)), doubtful)


def _doubtful(db: Transaction) -> dict[int, Doubt]:
    return {one.question_id: one for one in doubts.doubtful(doubts.ranked(db))}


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
    revision = history[-1].id if history else 0
    return Item(row.question_id, row.name, row.question, status, agreement, current, revision)


def _with_doubt(item: Item, doubt: Doubt | None) -> Item:
    """Mark an entry as doubtful, unless its labels have changed since the audit or a reviewer gave them."""
    gold = [label.id for label in settle(item.labels, wanted=1).gold]
    if doubt is None or doubt.basis != rounds.basis(gold) or item.status == "corrected":
        return item
    return replace(item, status="doubtful", doubt=doubt.doubt)


def _with_model_answer(db: Transaction, item: Item, doubtful: Mapping[int, Doubt]) -> Item:
    if item.doubt is None or (question := asked.question(db, item.id)) is None or question.held:
        return item
    start, end = doubtful[item.id].answer_start, doubtful[item.id].answer_end
    return replace(item, model_answer=Answer(question.context[start:end], start))


def _urgency(entry: Item) -> tuple[int, float]:
    if entry.status not in DOUBTFUL:
        return len(DOUBTFUL), 0
    return DOUBTFUL.index(entry.status), entry.agreement if entry.doubt is None else -entry.doubt
