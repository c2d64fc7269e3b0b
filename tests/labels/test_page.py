import socket
import stat
from urllib.parse import urlsplit

import httpx
import pytest
from fastapi.testclient import TestClient
from queues import open_batch, serving

from spanloop.labels.page import app
from spanloop.labels.page.guard import page_token

TOKEN = "a-token-for-these-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
ANA = {"annotator": "Ana"}


@pytest.fixture
def client(unstarted):
    open_batch(unstarted, sampling={"batch": 2})
    with unstarted.open() as campaign:
        yield TestClient(app.create_app(campaign, TOKEN))


def post(client, route, **body):
    return client.post(f"/api/{route}", json=ANA | body, headers=BEARER)


def answer(client, **changes):
    card = post(client, "take").json()["cards"][0]
    body = {"token": f"t{card['id']}", "question": card["id"], "key": card["key"], "seconds": 1}
    return post(client, "submit", **body | changes)


def test_everything_needs_the_token(client):
    page = client.get(f"/?token={TOKEN}")
    assert page.status_code == 200
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert (page.headers["referrer-policy"], page.cookies) == ("no-referrer", {})
    assert client.get(f"/static/{TOKEN}/main.js").status_code == 200
    for path in ("/", "/?token=", "/?token=é", f"/?token={TOKEN}x", "/static/x/main.js", "/docs"):
        assert client.get(path).status_code == 403
    routes = [route.path for route in client.app.routes if route.path.startswith("/api/")]
    assert {client.post(path, json=ANA).status_code for path in routes} == {403}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://testserver"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://testserver:81", "Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_origins_cannot_post_even_with_the_token(client, headers, status):
    assert client.post("/api/take", json=ANA, headers=BEARER | headers).status_code == status


def test_faulty_requests_are_refused_with_their_cause(client, unstarted):
    assert post(client, "list", search="x" * 20_000).status_code == 413
    assert client.post("/api/take", content=iter([b"{}"]), headers=BEARER).status_code == 411
    for name in (" ", "x" * 61, "Oracle", "a\x1b[2Jb"):
        assert "name" in post(client, "take", annotator=name).text
    for fault in ({"seconds": -1}, {"span": [9, 2]}, {"kind": "undo"}, {"question": 2**70}, {"token": ""}):
        assert answer(client, **fault).status_code == 422
    assert not unstarted.state().labels.history


def test_a_name_keeps_its_first_spelling(client):
    answer(client)
    assert post(client, "hello", annotator=" ana ").json()["annotator"] == "Ana"


def test_the_label_that_completes_a_batch_is_announced(client, monkeypatch):
    announced = []
    monkeypatch.setattr(
        app, "announce_if_labelled", lambda campaign: announced.append(campaign.state().labels.count)
    )
    answer(client)
    answer(client)
    assert announced == [2]


def test_the_token_is_private_and_lasts(unstarted, monkeypatch):
    monkeypatch.delenv("SPANLOOP_PAGE_TOKEN", raising=False)
    config = unstarted.state().config
    assert page_token(config) == page_token(config)
    assert stat.S_IMODE((config.folder / "page.token").stat().st_mode) == 0o600
    monkeypatch.setenv("SPANLOOP_PAGE_TOKEN", TOKEN)
    assert page_token(config) == TOKEN
    monkeypatch.setenv("SPANLOOP_PAGE_TOKEN", "short")
    assert "at least 16" in unstarted.refused("annotate")


def test_a_port_that_cannot_be_had_is_named(unstarted):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is taken" in unstarted.refused("annotate", "--port", port)
    assert "65535" in unstarted.refused("annotate", "--port", 70_000)


@pytest.mark.servers
def test_the_printed_link_works_at_once_and_nothing_logs_it(unstarted):
    with serving(unstarted) as (server, link):
        assert urlsplit(link).hostname == "127.0.0.1"
        assert httpx.get(link, trust_env=False).status_code == 200
        assert httpx.get(link.partition("?")[0], trust_env=False).status_code == 403
        server.terminate()
        assert link.partition("token=")[2] not in server.stdout.read()
