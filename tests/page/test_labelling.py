"""The labelling view, with the real mouse and keyboard."""

import pytest
from pages import ARABIC, CHINESE, MARKUP, NOTE, ask, labels, span
from playwright.sync_api import expect

from spanloop.core.prediction import Span

pytestmark = pytest.mark.servers


def test_the_mouse_gives_right_offsets_in_any_script(unstarted, visit):
    ask(unstarted, NOTE, ARABIC, CHINESE, MARKUP)
    unstarted.set(labels={"instructions": MARKUP})
    drags = {
        NOTE: "today.\r\n\r\nThe 𝛃-blocker",
        ARABIC: "مدينة الإسكندرية",
        CHINESE: "哈尔滨",
        MARKUP: "bold",
    }
    ana = visit()
    for i, (context, text) in enumerate(drags.items()):
        ana.sees(f"Q{i}")
        assert ana.page.text_content("#passage") == context
        ana.drag(text if context == CHINESE else text[1:-1])
        ana.press("Enter")
    ana.sees("The batch is done", "#idle")
    ana.sees(MARKUP, "#instructions")
    assert [label.answers for label in labels(unstarted)] == [span(*pair) for pair in drags.items()]


def test_selecting_by_word_by_letter_and_with_the_keyboard_alone(unstarted, visit):
    ask(unstarted, NOTE, ARABIC)
    ana = visit()
    ana.sees("Q0")
    assert ana.highlighted("shared") == ["stopped"]
    ana.click("40")
    ana.has_selected("$40")
    ana.page.keyboard.down("Shift")
    ana.click("onth")
    ana.page.keyboard.up("Shift")
    ana.has_selected("$40 a month")
    ana.drag("rch 2019,")
    ana.has_selected("March 2019")
    ana.page.keyboard.down("Alt")
    ana.drag("rch 20")
    ana.page.keyboard.up("Alt")
    ana.has_selected("rch 20")
    for keys, text in [
        (["Shift+ArrowRight"], "rch 201"),
        (["x"], "March 2019"),
        (["Escape", "ArrowRight"], "👩‍⚕️"),
        (["m"], "stopped"),
        (["Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowRight"], "was stopped"),
        (["ArrowDown"], "pain"),
        (["Escape", "f", "m"], "March"),
        (["Tab"], "month"),
        (["Shift+Tab", "Shift+ArrowRight"], "March 2019"),
    ]:
        ana.press(*keys)
        ana.has_selected(text)
    ana.press("Space")
    ana.sees("Q1")
    ana.press("ArrowLeft", "Shift+ArrowLeft", "Enter")
    ana.sees("The batch is done", "#idle")
    expected = [span(NOTE, "March 2019"), span(ARABIC, "تأسست المكتبة")]
    assert [label.answers for label in labels(unstarted)] == expected


def test_one_key_for_each_verdict_and_for_undo(unstarted, visit):
    ask(unstarted, *[NOTE] * 5, suggestions=(Span("March 2019", NOTE.index("March"), 0.8),))
    ana = visit(clock=True)
    ana.sees("rank 1 of 5", "#chosen")
    ana.page.clock.fast_forward("02:00")
    ana.press("Enter")  # Nothing is selected, so this submits nothing.
    for i, key in enumerate("1nbs"):
        ana.sees(f"Q{i}")
        ana.page.keyboard.down(key)
        ana.sees(f"Q{i + 1}")
        ana.page.keyboard.down(key)  # Held down.
        ana.page.keyboard.up(key)
    ana.click("pain")
    ana.press("Enter")
    ana.sees("The batch is done", "#idle")
    ana.press("u")
    ana.sees("Q4")
    ana.has_selected("pain")
    ana.press("Shift+ArrowLeft", "Enter")
    ana.sees("5 of 5", "#progress")
    found = labels(unstarted)
    assert [(label.kind, label.answers, label.suggested) for label in found] == [
        ("answer", span(NOTE, "March 2019"), True),
        ("answer", (), False),
        ("flag", (), False),
        ("skip", (), False),
        ("answer", span(NOTE, "No pain"), False),
    ]
    assert 30 <= found[0].seconds < 60  # Two idle minutes count as half of one.


def test_a_number_keeps_its_sign_and_a_hyphen_is_no_sign(unstarted, visit):
    ask(unstarted, "It fell to -5 °C with COVID-19, in 3-4 days (−$20, or .75 each). 氧-8度。")
    ana = visit()
    ana.sees("Q0")
    for clicked, selected in [
        ("5", "-5"),
        ("19", "19"),
        ("4", "4"),
        ("20", "−$20"),
        ("75", ".75"),
        ("8", "8"),
    ]:
        ana.click(clicked)
        ana.has_selected(selected)
    for keys, selected in [(["f", "5"], "-5"), (["ArrowLeft"], "to"), (["ArrowRight"], "-5")]:
        ana.press(*keys)
        ana.has_selected(selected)


def test_a_text_runs_the_way_that_most_of_its_words_do(unstarted, visit):
    ask(unstarted, f"COVID-19 {ARABIC}", "مرحبا is how the letter begins.")
    ana = visit()
    for i, direction in enumerate(["rtl", "ltr"]):
        ana.sees(f"Q{i}")
        expect(ana.page.locator("#passage")).to_have_css("direction", direction)
        ana.press("n")


def test_a_passages_open_questions_are_in_view_and_can_be_answered_in_any_order(unstarted, visit):
    ask(unstarted, NOTE, ARABIC, NOTE, NOTE)
    ana = visit()
    others = ana.page.locator("#also button")
    expect(others).to_contain_text(["Q2", "Q3"])
    others.last.click()
    ana.sees("Q3")
    expect(others).to_contain_text(["Q0", "Q2"])
    ana.click("pain")
    ana.press("Enter")
    ana.sees("Q0")
    expect(others).to_have_count(1)
    ana.sees("Saved", "#saved")
    assert [(label.question_id, label.answers) for label in labels(unstarted)] == [(4, span(NOTE, "pain"))]


def test_a_long_document_opens_at_the_best_place_though_that_is_no_suggestion(unstarted, visit):
    document = "The supply went on as before. " * 900 + "closing"
    ask(unstarted, document, suggestions=(Span("", 0, 0.1), Span("closing", len(document) - 7, 0.05)))
    ana = visit()
    ana.sees("Q0")
    assert ana.can_read("closing") and not ana.page.inner_text("#offers")


def test_a_long_document_shows_its_pages_and_opens_at_the_suggestion(unstarted, visit):
    filler = "The supply was stopped for a while, and then it went on as before. " * 37
    document = "".join(f"Opening{page} {filler}closing{page}\f" for page in range(1, 41))
    ask(unstarted, document, document, suggestions=(Span("closing30", document.index("closing30"), 1.0),))
    ana = visit()
    ana.sees("Q0")
    assert len(document) > 99_000 and ana.page.text_content("#passage") == document
    assert ana.page.inner_text("#offers").split() == ["1", "closing30", "suggestion"]
    assert ana.can_read("closing30")
    expect(ana.page.get_by_role("separator")).to_have_count(40)
    expect(ana.page.get_by_role("separator", name="Page 31 of 40")).to_be_in_viewport()
    ana.click("Opening31")
    ana.has_selected("Opening31")
    ana.drag("osing30\fOpen")
    ana.press("Enter")
    ana.sees("Q1")
    ana.press("f", "t")
    assert 0 < len(ana.highlighted("found")) <= 200 and 0 < len(ana.highlighted("shared")) <= 300
    ana.press("Backspace", *"closing40", "Enter")
    ana.sees("The batch is done", "#idle")
    expected = [span(document, "closing30\fOpening31"), span(document, "closing40")]
    assert [label.answers for label in labels(unstarted)] == expected
