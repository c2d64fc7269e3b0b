"""No key stores a label unless it was meant for the question on the screen."""

import pytest
from pages import ARABIC, NOTE, ask, labels, span
from playwright.sync_api import expect
from queues import answer_as

from spanloop import Campaign

pytestmark = pytest.mark.servers


@pytest.mark.parametrize(("button", "kind"), [("No answer", "answer"), ("Skip", "skip")])
def test_enter_presses_a_button_only_right_after_tabbing_to_it(unstarted, visit, button, kind):
    ask(unstarted, NOTE, NOTE, NOTE)
    ana = visit()
    ana.sees("Q0")
    ana.page.get_by_role("button", name=button).focus()
    ana.press("Enter")
    ana.sees("Q1")
    ana.press("Enter", "ArrowRight", "ArrowRight", "Enter")
    ana.sees("Q2")
    ana.page.get_by_role("button", name=button).focus()
    ana.press("m", "Space")
    ana.sees("The batch is done", "#idle")
    expected = [(kind, ()), ("answer", span(NOTE, "Seen")), ("answer", span(NOTE, "stopped"))]
    assert [(label.kind, label.answers) for label in labels(unstarted)] == expected


def test_letters_stay_in_the_search_until_it_is_closed(unstarted, visit):
    ask(unstarted, NOTE)
    ana = visit()
    ana.sees("Q0")
    ana.press("f", *"zzq", "Tab", *"on", "Enter", "ArrowRight", "e")
    ana.page.click("#question")
    ana.press("s")
    ana.sees("Nothing matches", "#matches")
    expect(ana.page.locator("#find")).to_have_value("zzqones")
    ana.press("Escape", "b")
    ana.sees("The batch is done", "#idle")
    assert [label.kind for label in unstarted.state().labels.history] == ["flag"]


def test_typing_on_after_tabbing_out_of_reviews_search_decides_nothing(unstarted, visit):
    ask(unstarted, NOTE)
    answer_as(unstarted, Ben=(0, 2))
    lee = visit("Lee").reviews()
    lee.page.click("#search")
    lee.press(*"Q0", "Tab", *"nine1")
    lee.click("pain")
    lee.press("Enter")
    lee.sees("corrected", "#chosen")
    assert [label.answers for label in unstarted.state().labels.history[1:]] == [span(NOTE, "pain")]


def test_keys_for_a_question_that_was_taken_away_do_not_answer_the_next(unstarted, visit):
    ask(unstarted, NOTE, ARABIC)
    ana = visit(clock=True)
    ana.sees("Q0")
    Campaign(unstarted.file).submit({"q0": "pain"}, "Ben")
    ana.page.clock.pause_at(ana.page.evaluate("Date.now()") / 1000 + 60)
    ana.press("f")  # The first sign of life for a while renews the lease.
    ana.sees("Q1")
    ana.sees("gone to someone else", "#notice")
    ana.page.click("[data-command=none]")
    ana.press(*"ones")
    ana.page.clock.run_for(2000)
    ana.press("b")
    ana.sees("The batch is done", "#idle")
    assert [label.kind for label in labels(unstarted)] == ["answer", "flag"]


def test_at_the_budgets_end_nobody_else_is_blamed(unstarted, visit):
    ask(unstarted, NOTE, NOTE, NOTE)
    ana = visit()
    ana.sees("Q0")
    unstarted.set(stop={"max_labels": 1})
    ana.press("n")
    ana.sees("The budget is spent", "#idle")
    expect(ana.page.locator("#notice")).to_be_hidden()
    assert "appear" not in ana.page.inner_text("#idle")
