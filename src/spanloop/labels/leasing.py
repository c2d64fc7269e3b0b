"""Who gets which question."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spanloop.ledger import Transaction, leases
from spanloop.ledger.leases import Lease, OpenQuestion, OpenQuestions


class Hand(NamedTuple):
    ids: list[int]  # The question to answer now, and the one to load in advance.
    on_passage: list[OpenQuestion]  # Those on the first one's passage that the person may take, and it.


def lease(
    db: Transaction, annotator: str, showing: int | None, near: int | None, labels_left: int, resumed: bool
) -> Hand:
    """Lease a question to answer now and one to load in advance, as far as there are any.

    The question that the person's page is `showing` stays theirs if it can. `near` is the one that they have
    just answered. With `resumed`, they have taken back their label of `showing`.
    """
    live, open_ = leases.live(db), OpenQuestions(db, annotator)
    held = {lease.ahead: lease.question_id for lease in live if lease.annotator == annotator}
    others = [lease for lease in live if lease.annotator != annotator]
    working = [lease for lease in others if not lease.ahead]
    taken, spoken_for = _filled(working), _filled(others)
    busy = {lease.context_id for lease in others}
    room = labels_left - len(working)  # A question on someone's screen is as good as bought.

    # What a person has begun they may finish, whatever has become of the budget.
    begun = showing is not None and (resumed or showing == held.get(False))
    kept = [showing, held.get(False)] if room > 0 else [showing] if begun else []
    current = next((i for i in kept if i and i not in taken and i in open_), None)
    if current is None and room > 0:
        current = open_.best(near, taken, spoken_for, busy)
    if current in spoken_for:
        leases.revoke(db, next(lease for lease in others if lease.ahead and lease.question_id == current))

    ahead = None
    if current is not None and room > 1:
        ahead = open_.best(current, {*spoken_for, current}, (), busy)
    leases.grant(db, annotator, current, ahead)
    on_passage = open_.on_passage_of(current) if current is not None and room > 1 else []
    return Hand([i for i in (current, ahead) if i is not None], [q for q in on_passage if q.id not in taken])


def _filled(granted: Sequence[Lease]) -> set[int]:
    """The questions that have as many of these leases as they need people."""
    counts = Counter(lease.question_id for lease in granted)
    return {lease.question_id for lease in granted if counts[lease.question_id] >= lease.needs}
