"""Each piece of news is posted once. An idle run does it without loading Prefect."""

import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from invented import add_rounds, open_next_batch

from spanloop.campaign import events
from spanloop.steps.prepare import take_in


@pytest.fixture
def server(monkeypatch):
    """Stands in for Prefect's /events, which test_deployments.py uses for real."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.events += json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *unused):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.events, server.status = [], 204
        server.names = lambda: [event["event"] for event in server.events]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{server.server_port}/api")
        yield server
        server.shutdown()


@pytest.fixture
def waiting(unstarted):
    with unstarted.set(tracking=False, labels={"source": "queue"}).open() as campaign:
        take_in(campaign)
        open_next_batch(campaign)
    return unstarted


def test_a_batch_is_ready_once_and_stalls_once_after_a_day_without_a_label(waiting, server, monkeypatch):
    now = time.time()
    for hours, expected in [(0, 1), (23, 1), (25, 2), (49, 2)]:
        monkeypatch.setattr(time, "time", lambda hours=hours: now + 3600 * hours)
        waiting.ok("run")
        assert server.names() == [events.BATCH_READY, events.BATCH_STALLED][:expected]
    assert server.events[1]["payload"] | {"batch": 0} == {
        "batch": 0,
        "role": "train",
        "questions": 10,
        "done": 0,
        "overdue": False,
    }


def test_a_batch_stalls_when_its_deadline_passes_without_enough_labels(waiting, server):
    waiting.set(labels={"deadline": "0s"}).ok("run")
    assert server.names() == [events.BATCH_READY, events.BATCH_STALLED]
    assert server.events[1]["payload"]["overdue"]


def test_news_that_was_refused_is_sent_again_under_the_same_id(waiting, server):
    server.status = 503
    result = waiting.call("run")
    assert (result.code, "HTTP 503" in result.err) == (0, True)
    server.status = 204
    waiting.ok("run")
    waiting.ok("run")
    first, second = server.events
    assert first["id"] == second["id"]


def test_promotion_and_saturation_are_told_once(unstarted, server):
    unstarted.set(tracking=False, sampling={"batch": 15}, stop={"max_labels": None})
    add_rounds(unstarted, 40, 70, *[80] * 10)
    assert unstarted.status()["stop_rule"] == "saturation"
    unstarted.ok("run")
    unstarted.ok("run")
    assert server.names() == [events.PROMOTED, events.SATURATED]
    assert server.events[1]["payload"]["labels"] == 180


def test_an_idle_run_loads_neither_prefect_nor_torch(waiting, server):
    script = "import sys; from spanloop.cli import main; main(['run']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=waiting.folder, text=True).split()
    assert server.names() == [events.BATCH_READY]
    assert not {"prefect", "torch"} & set(loaded)
