"""The page on a phone."""

import pytest
from pages import NOTE, PHONE, ask, labels, span
from playwright.sync_api import expect
from queues import answer_as

from spanloop.core.prediction import Span

pytestmark = pytest.mark.servers

LONG_NAME = "W" * 60
SIDEWAYS = (
    "[...document.querySelectorAll('html, main, header')].some((box) => box.scrollWidth > box.clientWidth)"
)


def test_the_passage_comes_first_and_nothing_scrolls_sideways(unstarted, visit):
    passage = "The treatment was stopped after a long and difficult winter in the north. " * 20
    ask(unstarted, passage, passage, wanted=2, suggestions=(Span("after a long", 26, 0.8),))
    unstarted.set(labels={"instructions": "Select the shortest span. " * 10})
    answer_as(unstarted, Ana=(26, 59))
    person = visit(LONG_NAME, viewport=PHONE["viewport"])
    for question in ("Q0", "Q1"):
        person.sees(question)
        assert person.page.locator("#scroller").bounding_box()["height"] > 667 / 2
        assert not person.page.evaluate(SIDEWAYS)
        person.press("1")
    person.sees("The batch is done", "#idle")
    person.reviews()
    assert person.page.locator("#scroller").bounding_box()["height"] > 667 * 0.4
    assert not person.page.evaluate(SIDEWAYS)
    for shown in (".offer >> nth=1", "#submit", "#undo"):
        expect(person.page.locator(shown)).to_be_in_viewport(ratio=1)


def test_taps_on_the_first_and_the_last_word_select_a_span(unstarted, visit, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot tap in this Firefox")
    ask(unstarted, NOTE)
    ana = visit(**PHONE)
    ana.sees("Q0")
    for word, selected in [
        ("Seen", "Seen"),
        ("today", "Seen today"),
        ("2019", "2019"),
        ("March", "March 2019"),
    ]:
        ana.tap(word)
        ana.has_selected(selected)
    ana.page.tap("#submit")
    ana.sees("The batch is done", "#idle")
    assert [label.answers for label in labels(unstarted)] == [span(NOTE, "March 2019")]
