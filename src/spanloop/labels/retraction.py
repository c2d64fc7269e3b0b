"""Withdraw labels, and ask their questions again as far as the budget allows."""

from collections.abc import Sequence
from dataclasses import dataclass

from spanloop.campaign import Campaign
from spanloop.errors import InputError
from spanloop.label import Label, settle
from spanloop.ledger import Transaction, batches, labels, pool
from spanloop.roi import budget
from spanloop.state import State


@dataclass(frozen=True)
class Retraction:
    labels: int
    questions: int
    asked_again: int
    unaffordable: int  # Questions that only the budget keeps from being asked again.
    limit: str | None  # Its key under `stop`.


def retract(campaign: Campaign, ids: Sequence[str], annotator: str | None) -> Retraction:
    """The labels of the questions `ids`, or of the annotator; with both, only those that match both."""
    with campaign.ledger.write() as db:
        state = State(db, campaign.config)
        chosen = _chosen(db, state, ids, annotator)
        room, limit = budget.room(state)
        unaffordable = set()
        for ask in state.asks:  # The most informative questions of a batch get the budget first.
            if not (own := chosen.get(ask.question_id)):
                continue
            rest = [label for label in state.standing[ask.question_id] if label not in own]
            more = settle(rest, ask.wanted).reserve - state.outcomes[ask.question_id].reserve
            again = campaign.config.labels.asks_people
            again = again and all(label.source not in ("oracle", "existing") for label in own)
            if again and more > room:
                again = False
                unaffordable.add(ask.question_id)
            room -= max(more, 0) * again
            for label in own:
                labels.retract(db, label, again)
        reopened = {ask.question_id for ask in batches.all_asks(db) if ask.needs} & chosen.keys()
    count = sum(map(len, chosen.values()))
    return Retraction(count, len(chosen), len(reopened), len(unaffordable - reopened), limit)


def _chosen(
    db: Transaction, state: State, ids: Sequence[str], annotator: str | None
) -> dict[int, list[Label]]:
    found = {name: pool.find(db, name) for name in ids}
    if unknown := [name for name, question_id in found.items() if question_id is None]:
        raise InputError(f"The pool has no question {', '.join(map(repr, unknown))}. Nothing was withdrawn.")
    names = sorted({label.annotator for label in state.history})
    if annotator is not None and annotator not in names:
        known = f"The annotators are {', '.join(map(repr, names))}." if names else "There are no labels yet."
        raise InputError(f"No label is by {annotator!r}. {known}")
    named = set(found.values())
    return {
        question_id: own
        for question_id, current in state.standing.items()
        if (not ids or question_id in named)
        and (own := [label for label in current if annotator in (None, label.annotator)])
    }
