"""The review view."""

import pytest
from pages import NOTE, ask, labels, span
from queues import answer_as, doubt_all

pytestmark = pytest.mark.servers

TEXT = "alpha beta gamma delta"
ALPHA, BETA, GAMMA = (0, 5), (6, 10), (11, 16)


def corrections(project):
    reviews = (label for label in labels(project) if label.source == "review")
    return [(label.annotator, label.answers[0].text) for label in reviews]


def test_two_people_disagree_and_a_review_settles_it(unstarted, visit):
    ask(unstarted, NOTE, wanted=2)
    for name, text, idle in (("Ana", "2019", "your part"), ("Ben", "today", "is done")):
        person = visit(name)
        person.sees("Q0")
        person.click(text)
        person.press("Enter")
        person.sees(idle, "#idle")
    person.page.click("#to-review")
    person.sees("disagreement", "#chosen")
    person.press("1")
    person.sees("corrected", "#chosen")
    ((gold,),) = unstarted.state().labels.training.values()
    assert (gold.annotator, gold.source, gold.answers) == ("Ben", "review", span(NOTE, "2019"))
    person.press("u")
    person.sees("disagreement", "#chosen")


def test_undo_takes_back_the_last_decision_and_nothing_else(unstarted, visit):
    ask(unstarted, TEXT, TEXT, TEXT, wanted=2)
    answer_as(unstarted, Ana=ALPHA, Ben=BETA)
    lee = visit("Lee").reviews()
    for question in ("Q2", "Q1", "Q0"):
        lee.sees(question)
        lee.press("1")
    lee.sees("corrected", "#chosen")
    lee.page.reload()
    lee.reviews("Q0").press("2")
    lee.sees("Q1")
    lee.sees("correction beta", "#list")
    lee.press("u")
    lee.sees("Q0")
    lee.has_selected("alpha")
    lee.press("u")
    lee.sees("no decision left", "#notice")
    assert corrections(unstarted) == [("Lee", "alpha")] * 3
    lee.page.click("#remove")
    lee.sees("disagreement", "#chosen")
    assert len(corrections(unstarted)) == 2
    lee.press("u")
    lee.sees("corrected", "#chosen")
    assert corrections(unstarted) == [("Lee", "alpha")] * 3
    lee.page.reload()
    lee.reviews().press("u")
    lee.sees("no decision left", "#notice")
    assert len(corrections(unstarted)) == 3


def test_a_second_reviewer_is_told_and_their_undo_restores_the_first(unstarted, visit):
    ask(unstarted, TEXT, wanted=2)
    answer_as(unstarted, Ana=ALPHA, Ben=BETA)
    lee, max_ = visit("Lee").reviews(), visit("Max").reviews()
    lee.press("1")
    lee.sees("corrected", "#chosen")
    max_.press("2")
    max_.sees("Not saved. Lee has just decided", "#notice")
    max_.sees("Lee, correction", "#offers")
    assert corrections(unstarted) == [("Lee", "alpha")]
    max_.page.wait_for_timeout(1100)  # A click right after the card has changed is ignored.
    max_.page.click(".offer:has-text('Ben')")
    max_.sees("Max, correction", "#offers")
    lee.press("u")
    lee.sees("Max has overruled your decision", "#notice")
    max_.page.click("#undo")
    max_.sees("Lee, correction", "#offers")
    assert corrections(unstarted) == [("Lee", "alpha")]


def test_a_doubted_label_and_the_models_span_look_different(unstarted, visit):
    ask(unstarted, TEXT)
    answer_as(unstarted, Ana=ALPHA)
    doubt_all(unstarted, GAMMA)
    lee = visit("Lee").reviews()
    assert (lee.highlighted("person"), lee.highlighted("model")) == (["alpha"], ["gamma"])
    colours = "offers => offers.map((offer) => getComputedStyle(offer).backgroundColor)"
    assert len(set(lee.page.locator(".offer").evaluate_all(colours))) == 2
