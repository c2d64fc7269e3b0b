"""Agreement rests on the answers that people gave before they could read each other's."""

import pytest
from queues import open_batch, said

from spanloop.labels.queue import Queue

SAYINGS = {"yes": {"span": (0, 9)}, "none": {"span": None}, "skip": {"kind": "skip"}}


@pytest.mark.parametrize(
    ("steps", "em"),
    [
        ("ana yes, ben none, ben undo, ben yes", 0),
        ("ana yes, ben none, ana undo, ana none", 0),
        ("ana yes, ben none, ben yes", 0),
        ("ana none, ana undo, ana yes, ben yes", 100),
        ("ana yes, ana undo, ben yes", None),
        ("ana yes, ben skip, ben undo, ben yes", None),
        ("ana yes, ben none, ben retract, cy yes", 100),
        ("ana yes, ben yes, ben retract, cy yes", None),
    ],
)
def test_what_is_changed_once_another_answer_could_be_read_does_not_count(unstarted, steps, em):
    open_batch(unstarted, sampling={"batch": 1}, labels={"overlap": 1})
    with unstarted.open() as campaign:
        queue = Queue(campaign)
        (card,) = queue.take("ana").cards
        for name, step in map(str.split, steps.split(", ")):
            if step == "undo":
                queue.undo(name, card.id)
            elif step == "retract":
                unstarted.ok("retract", "--annotator", name)
            else:
                queue.submit(name, said(card, **SAYINGS[step]))
    found = unstarted.status()["agreement"]
    assert (found and found["em"]) == em
