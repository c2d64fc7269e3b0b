"""Campaigns that wait for people, and the page's server."""

import subprocess
import sys
from contextlib import contextmanager
from uuid import uuid4

from invented import open_next_batch

from spanloop.labels.cards import Submission
from spanloop.steps.prepare import take_in


def open_batch(project, predict=None, **settings):
    """Ask people for a training batch, of ten questions unless the settings say otherwise."""
    project.set(labels={"source": "queue"}).set(**settings)
    with project.open() as campaign:
        take_in(campaign)
        return open_next_batch(campaign, predict)


def said(card, **changes):
    """A submission whose answer is the passage's first four letters."""
    usual = {"token": str(uuid4()), "question": card.id, "key": card.key, "span": (0, 4), "seconds": 5}
    return Submission(**usual | changes)


def label_all(queue, annotator, **changes):
    """Answer until the queue has nothing more for this person. Returns the cards."""
    cards, turn = [], queue.take(annotator)
    while turn.cards:
        cards.append(turn.cards[0])
        showing = turn.cards[1].id if turn.cards[1:] else None
        turn = queue.submit(annotator, said(turn.cards[0], **changes), showing)
    return cards


@contextmanager
def serving(project, port=0):
    """Run `spanloop annotate`; yield the process and its link."""
    command = [sys.executable, "-m", "spanloop", "annotate", "--port", str(port), "--config", project.file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            line = server.stdout.readline()
            assert line.startswith("Label at "), line
            yield server, line.split()[-1]
        finally:
            server.kill()
