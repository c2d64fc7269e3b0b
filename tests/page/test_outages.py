"""The page when the server, the network or a proxy fails."""

from urllib.parse import urlsplit

import pytest
from pages import NOTE, ask, labels
from playwright.sync_api import expect
from queues import answer_as, serving

pytestmark = pytest.mark.servers


def test_labels_outlast_a_lost_reply_a_reload_and_a_killed_server(unstarted, visit):
    unstarted.set(labels={"source": "queue"})
    with serving(unstarted) as (server, link):
        ana = visit(link=link)
        ana.page.on("dialog", lambda dialog: dialog.accept())
        ana.sees("has not started", "#idle")
        ask(unstarted, *[NOTE] * 4)
        ana.sees("Q0")
        ana.page.route("**/api/submit", lambda route: (route.fetch(), route.abort()))
        ana.press("n")
        ana.sees("1 label not saved yet", "#notice")
        ana.sees("Q1")
        ana.press("n")
        ana.page.reload()
        ana.sees("2 labels not saved yet", "#notice")
        ana.page.unroute_all(behavior="ignoreErrors")
        ana.sees("Saved", "#saved")
        ana.sees("Q2")
        server.kill()
        server.wait()
        ana.press("n")
        ana.sees("1 label not saved yet", "#notice")
    assert len(labels(unstarted)) == 2
    with serving(unstarted, urlsplit(link).port):
        ana.sees("3 of 4", "#progress")
        expect(ana.page.locator("#notice")).to_be_hidden()
    assert len(unstarted.state().labels.history) == 3


@pytest.mark.parametrize("status", [502, 422, 200])
def test_a_proxys_page_is_not_shown_and_loses_no_label(unstarted, visit, status):
    ask(unstarted, NOTE, NOTE)
    ana = visit()
    ana.sees("Q0")
    proxy = {"status": status, "content_type": "text/html", "body": "<html><h1>Bad Gateway</h1></html>"}
    ana.page.route("**/api/submit", lambda route: route.fulfill(**proxy))
    ana.press("n")
    ana.sees(f"1 label not saved yet. The server cannot be reached (HTTP {status}", "#notice")
    assert "<" not in ana.page.text_content("#notice")
    ana.page.unroute_all(behavior="ignoreErrors")
    ana.sees("Saved", "#saved")
    assert len(labels(unstarted)) == 1


def test_the_page_says_that_it_waits_for_a_server_that_hangs(unstarted, visit):
    ask(unstarted, NOTE)
    ana, held = visit(), []
    ana.sees("Q0")
    ana.page.route("**/api/take", lambda route: held.append(route))
    ana.page.reload()
    ana.sees("Waiting for the server", "#notice")
    held[0].continue_()
    ana.sees("Q0")
    expect(ana.page.locator("#notice")).to_be_hidden()


def test_review_goes_on_when_the_network_is_back(unstarted, visit):
    ask(unstarted, NOTE, NOTE)
    answer_as(unstarted, Ben=(0, 2))
    lee = visit("Lee").reviews("Q1")
    lee.page.route("**/api/*", lambda route: route.abort())
    lee.press("j")
    lee.sees("does not answer", "#notice")
    lee.page.unroute_all(behavior="ignoreErrors")
    lee.sees("Q0")
    expect(lee.page.locator("#notice")).to_be_hidden()
