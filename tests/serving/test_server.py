import asyncio
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from campaigns import TEST
from fastapi.testclient import TestClient
from sequences.steps import exported

from spanloop import load_model
from spanloop.serving import app
from spanloop.serving.packaged import open_package

ROWS = [{"question": example.question, "context": example.context} for example in TEST]


@pytest.fixture(scope="module")
def model(packaged):
    return open_package(packaged.folder / "package")


@pytest.fixture
def client(model):
    with TestClient(app.create_app(app.Slot(model), ["testserver"])) as client:
        yield client


def test_it_answers_as_the_package_does_and_a_bad_row_spoils_no_other(client, packaged):
    expected = load_model(packaged.folder / "package").predict(ROWS)
    replies = client.post("/predict", json={"rows": [{"question": "Who?"}, *ROWS, 7]}).json()["answers"]
    assert [reply.get("fault") for reply in (replies[0], replies[-1])] == [
        "the context is empty",
        "it is not a JSON object",
    ]
    found = [(r["answer"], r["answer_start"], r["confidence"], r["needs_review"]) for r in replies[1:-1]]
    assert found == [(e.text, e.start, e.confidence, e.needs_review) for e in expected]

    top = client.post("/answer", json=ROWS[0] | {"top_k": 8}).json()["top"]
    assert top[0]["answer"] == expected[0].text and len({(t["answer"], t["answer_start"]) for t in top}) == 8


def test_limits_health_and_description(client):
    assert client.get("/health").json()["arithmetic"] in ("int8", "fp32")
    assert set(client.get("/openapi.json").json()["paths"]) == {"/health", "/answer", "/predict"}
    too_many = client.post("/predict", json={"rows": ROWS[:1] * (app.MAX_ROWS + 1)})
    assert too_many.status_code == 422 and len(too_many.text) < 200
    assert client.post("/answer", content=b" " * (app.MAX_BODY + 1)).status_code == 413
    assert client.post("/answer", json={"question": "Who?", "context": " "}).status_code == 422
    assert client.get("/health", headers={"Host": "other.example"}).status_code == 400


def test_requests_that_wait_are_answered_together_each_with_its_own_answer(model, monkeypatch):
    sizes, predict = [], model[1].predict
    monkeypatch.setattr(
        model[1], "predict", lambda asked, top: sizes.append(len(asked)) or predict(asked, top)
    )
    questions = [example.without_answers() for example in TEST[:16]]

    async def all_at_once():
        batcher = app.Batcher(app.Slot(model))
        return await asyncio.gather(*(batcher.answer([question], 1) for question in questions))

    replies = asyncio.run(all_at_once())
    assert sizes == [16]
    assert [reply.confidence for [reply] in replies] == [one.confidence for one in predict(questions)]


def wait_until(holds):
    deadline = time.monotonic() + 180
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.servers
def test_the_server_follows_the_champion_and_drops_a_model_that_learned_an_erased_question(copy):
    command = [sys.executable, "-m", "spanloop", "serve", "--port", "0", "--config", copy.file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(
                found[0] for line in server.stdout if (found := re.search(r"http://127.0.0.1:\d+", line))
            )

            def ask(row):
                return httpx.post(f"{url}/answer", json=row).raise_for_status().json()["round"]

            with ThreadPoolExecutor(8) as clients:
                [before] = set(clients.map(ask, ROWS))
            copy.ok("promote", "--round", 3 - before)
            wait_until(lambda: ask(ROWS[0]) == 3 - before)

            copy.ok(
                "forget",
                next(row["id"] for row in exported(copy) if (row["split"], row["round"]) == ("train", 1)),
            )
            wait_until(lambda: httpx.get(f"{url}/health").status_code == 503)
            assert not list(copy.folder.glob("workspace/models/*/*-package"))
        finally:
            server.send_signal(signal.SIGINT)
