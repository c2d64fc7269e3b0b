"""The import that completes a batch tells Prefect, and never fails for it."""

import httpx
import pytest
from invented import open_next_batch

from spanloop import read_examples
from spanloop.ledger import facts
from spanloop.ledger.facts import Facts, PrefectServer
from spanloop.steps.prepare import take_in

URL = "http://prefect.test/api"


@pytest.fixture
def posts(monkeypatch):
    """What is posted, each with its JSON. The path /down answers 503."""
    made = []

    def post(url, json, headers, **options):
        made.append((httpx.Request("POST", url, headers=headers), json))
        return httpx.Response(503 if "/down" in url else 204, request=made[-1][0])

    monkeypatch.setattr(httpx, "post", post)
    return made


@pytest.fixture
def answer(unstarted):
    """Imports answers to so many of the open batch's ten questions."""
    with unstarted.set(name="ward", labels={"source": "queue"}).open() as campaign:
        take_in(campaign)
        open_next_batch(campaign)
    file = unstarted.folder / "batch.csv"
    unstarted.ok("export", file, "--pending")
    ids = [example.id for example in read_examples(file)]

    def import_first(count):
        file.write_text("id,answer\n" + "".join(f"{name},[no answer]\n" for name in ids[:count]))
        return unstarted.call("import", file)

    return import_first


def test_only_the_last_answer_is_announced(answer, posts, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", URL)
    monkeypatch.setenv("PREFECT_API_KEY", "key")
    answer(9)
    assert posts == []
    answer(10)
    [(request, [event])] = posts
    assert (request.url, request.headers["Authorization"]) == (f"{URL}/events", "Bearer key")
    assert event["event"] == "spanloop.batch.labelled"
    assert event["resource"] == {"prefect.resource.id": "spanloop.campaign.ward"}


def test_the_server_of_a_schedule_is_found_in_the_ledger(unstarted, answer, posts, monkeypatch):
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", "a:b")
    answer(10)
    assert posts == []
    with unstarted.open() as campaign, campaign.ledger.write() as db:
        facts.update(db, Facts(prefect_api=PrefectServer(URL)))
    answer(10)
    [(request, _)] = posts
    assert (request.url, request.headers["Authorization"]) == (f"{URL}/events", "Basic YTpi")


def test_a_server_that_fails_costs_one_line_and_no_label(unstarted, answer, posts, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", "http://ann:secret@prefect.test/down")
    result = answer(10)
    [warning] = result.err.splitlines()
    assert (result.code, "HTTP 503" in warning, "secret" in warning) == (0, True, False)
    assert unstarted.status()["labels"] == 10
