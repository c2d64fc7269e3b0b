"""Reviewers' decisions, when several people make them and take them back."""

import pytest
from queues import label_all, open_batch, said

from spanloop.core.errors import InputError
from spanloop.labels.queue import Queue


@pytest.fixture
def queue(unstarted):
    open_batch(unstarted, sampling={"batch": 1}, labels={"cost_per_label": 1, "cost_per_hour": 3600})
    with unstarted.open() as campaign:
        yield Queue(campaign)


@pytest.fixture
def card(queue):
    return label_all(queue, "ana")[0]


def standing(entry):
    return [
        (label.annotator, len(label.answers[0].text)) for label in entry.labels if label.source == "review"
    ]


def test_a_decision_that_one_has_not_seen_is_neither_replaced_nor_removed(queue, card):
    first = said(card, span=(0, 6))
    entry = queue.correct("lee", first)
    with pytest.raises(InputError, match="lee has just decided"):
        queue.correct("max", said(card, span=(0, 7)), seen=entry.revision - 1)
    for seen in (None, entry.revision - 1):
        with pytest.raises(InputError, match="now lee's"):
            queue.uncorrect("max", card.id, seen=seen)
    assert standing(queue.correct("max", said(card, span=(0, 7)), entry.revision)) == [("max", 7)]
    assert standing(queue.correct("lee", first)) == [("max", 7)]  # It was only sent again.
    with pytest.raises(InputError, match="max has overruled"):
        queue.uncorrect("lee", card.id, first.token)


def test_each_undo_restores_the_decision_before_it_once_and_at_no_cost(unstarted, queue, card):
    made = [said(card, span=(0, end)) for end in (6, 7, 8, 8)]  # The last one changes nothing.
    for decision in made:
        queue.correct("lee", decision)
    cost = unstarted.status()["cost"]
    for decision, left in zip(reversed(made), ([("lee", 8)], [("lee", 7)], [("lee", 6)], []), strict=True):
        for _ in range(2):
            assert standing(queue.uncorrect("lee", card.id, decision.token)) == left
    assert unstarted.status()["cost"] == cost


def test_a_decision_that_was_withdrawn_does_not_return(unstarted, queue, card):
    queue.correct("lee", said(card, span=(0, 6)))
    unstarted.ok("retract", "--annotator", "lee")
    later = said(card, span=(0, 7))
    queue.correct("max", later)
    assert queue.uncorrect("max", card.id, later.token).status == "answered"
