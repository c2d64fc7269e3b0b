"""What the page says between batches, and that nobody waits while the state is read."""

import pytest
from campaigns import POOL
from fastapi.testclient import TestClient
from queues import answer_as, said

from spanloop.campaign import curve
from spanloop.campaign.faults import note_fault
from spanloop.core.errors import SpanloopError
from spanloop.labels import cards, idle
from spanloop.labels.page.app import create_app
from spanloop.labels.queue import Queue
from spanloop.ledger import batches


def test_the_page_says_where_the_campaign_stands(quick, monkeypatch):
    quick.write("pool.jsonl", POOL[:10])
    quick.set(labels={"source": "queue"}).ok("run")
    answer_as(quick, ana=(0, 4))
    with quick.open() as campaign:
        client = TestClient(create_app(campaign, "token"))

        def told():
            return ". ".join(client.post("/api/take?token=token", json={"annotator": "ana"}).json()["idle"])

        assert told().startswith("The batch is done")
        with campaign.ledger.write() as db:
            batches.close(db, batches.progress(db).batch_id)
        assert told().startswith("The pool is exhausted. A round is to be trained.")
        note_fault(campaign, SpanloopError("The disk is full."))
        assert told().startswith("The last run failed")
        quick.ok("run")
        stopped = told()
        assert stopped.startswith(f"The campaign has stopped. {quick.status()['reason']}")
        assert stopped.endswith("only if it goes on.")
        monkeypatch.setattr(idle, "read_state", lambda *_: pytest.fail("Nothing has changed."))
        assert told() == stopped


def test_no_round_is_scored_anew_for_a_label_after_a_test_label_was_corrected(quick, monkeypatch):
    quick.set(test=None, holdout={"size": 10}, stop={"max_labels": 30}).ok("run")
    state = quick.set(labels={"source": "queue"}).state()
    with quick.open() as campaign:
        with campaign.ledger.read() as db:
            card = cards.card(db, next(iter(state.curve.sets["test"].gold)))
        Queue(campaign).correct("lee", said(card))
        assert campaign.state().curve.rescored
        monkeypatch.setattr(curve, "score", lambda *_: pytest.fail("A round was scored."))
        assert Queue(campaign).correct("lee", said(card, span=(0, 9))).status == "corrected"
