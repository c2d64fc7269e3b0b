"""Campaigns that wait for people, and the page's server."""

import subprocess
import sys
from contextlib import contextmanager
from uuid import uuid4

from invented import open_next_batch

from spanloop.labels.cards import Submission
from spanloop.labels.queue import Queue
from spanloop.ledger import doubts, rounds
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


def answer_as(project, **spans):
    """Have each of these people answer all that is open with their span."""
    with project.open() as campaign:
        for annotator, span in spans.items():
            label_all(Queue(campaign), annotator, span=span)


def doubt_all(project, span):
    """Store an audit whose model has answered every labelled question with this span."""
    found = [
        doubts.Doubt(question_id, rounds.basis([label.id for label in gold]), 0.9, *span)
        for question_id, gold in project.state().labels.training.items()
    ]
    with project.open() as campaign, campaign.ledger.write() as db:
        doubts.replace_all(db, found)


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
