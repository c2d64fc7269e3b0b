"""Withdraw labels, and ask their questions again as far as the budget allows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from spanloop.campaign import OpenCampaign
from spanloop.campaign.accounts import read_spending
from spanloop.campaign.labels import LabelState
from spanloop.campaign.state import read_labels
from spanloop.core.annotators import person
from spanloop.core.errors import InputError
from spanloop.core.label import FREE_SOURCES, Entry, Label, by_question, current_labels, settle
from spanloop.ledger import Transaction, batches, labels, pool, surplus


@dataclass(frozen=True)
class Retraction:
    labels: int
    questions: int
    asked_again: int
    unaffordable: int  # Questions that only the budget keeps from being asked again.
    limit: str | None  # Its key under `stop`.


def retract(campaign: OpenCampaign, ids: Sequence[str], annotator: str | None) -> Retraction:
    """Withdraw the labels of the questions `ids`, or of the annotator, or those that match both."""
    budget = campaign.state().budget  # The whole state can take seconds to read, so nobody waits for it.
    with campaign.ledger.write() as db:
        labelled = read_labels(db)
        spent = read_spending(db, campaign.config, labelled).so_far
        is_named = _selection(db, labelled, ids, annotator)
        chosen = by_question(filter(is_named, current_labels(labelled.history)))
        kept_apart = list(filter(is_named, labelled.surplus))
        for entry in kept_apart:
            surplus.remove(db, entry.question_id, entry.annotator)
        room, limit = replace(budget, spent=spent, reserved=labelled.reserved).room
        unaffordable = set()
        test_batches = {batch.id for batch in labelled.batches if batch.role == "test"}
        for ask in labelled.asks:  # The most informative questions of a batch get the budget first.
            if not (withdrawn := chosen.get(ask.question_id)):
                continue
            rest = [label for label in labelled.current[ask.question_id] if label not in withdrawn]
            more = settle(rest, ask.wanted).reserve - labelled.outcomes[ask.question_id].reserve
            again = campaign.config.labels.asks_people
            again = again and all(label.source not in ("oracle", *FREE_SOURCES) for label in withdrawn)
            # A test question stays open even so, or a larger budget would buy a second test set.
            if again and more > room and ask.batch_id not in test_batches:
                again = False
                unaffordable.add(ask.question_id)
            if again:
                room -= max(more, 0)
            for label in withdrawn:
                labels.retract(db, label, again)
        reopened = {ask.question_id for ask in batches.all_asks(db) if ask.needs} & chosen.keys()
    count = sum(map(len, chosen.values())) + len(kept_apart)
    questions = len({*chosen, *(entry.question_id for entry in kept_apart)})
    return Retraction(count, questions, len(reopened), len(unaffordable - reopened), limit)


def _selection(
    db: Transaction, labelled: LabelState, ids: Sequence[str], annotator: str | None
) -> Callable[[Label | Entry], bool]:
    """Check the ids and the name, and make the test of whether a label is meant."""
    found = {name: pool.find(db, name) for name in ids}
    if unknown := [name for name, question_id in found.items() if question_id is None]:
        raise InputError(f"The pool has no question {', '.join(map(repr, unknown))}. Nothing was withdrawn.")
    names = sorted({label.annotator for label in labelled.history} | {e.annotator for e in labelled.surplus})
    if annotator is not None and person(annotator) not in map(person, names):
        known = f"The annotators are {', '.join(map(repr, names))}." if names else "There are no labels yet."
        raise InputError(f"No label is by {annotator!r}. {known}")
    named = set(found.values())

    def is_named(label: Label | Entry) -> bool:
        is_theirs = annotator is None or person(label.annotator) == person(annotator)
        return is_theirs and (not ids or label.question_id in named)

    return is_named
