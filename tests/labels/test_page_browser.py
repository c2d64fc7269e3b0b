"""The page in Chromium, with the real mouse and keyboard, against `spanloop annotate`."""

from urllib.parse import urlsplit

import pytest
from browser import browser_page
from playwright.sync_api import expect
from queues import serving

from spanloop.core.example import Answer, Example
from spanloop.core.prediction import Span
from spanloop.ledger import batches, pool
from spanloop.ledger.batches import Request
from spanloop.steps.prepare import take_in

pytestmark = pytest.mark.servers

NOTE = "👩‍⚕️ Seen today.\r\n\r\nThe 𝛃-blocker was stopped in March 2019, and costs $40 a month.\r\nNo pain."
ARABIC = "تأسست المكتبة في مدينة الإسكندرية عام 2002، وهي تطل على البحر."
CHINESE = "𠮷野先生于二〇一九年搬到了哈尔滨，在那里教书。"
MARKUP = "<img src=x onerror=alert(1)> <b>bold</b> &amp; </script> text"

# The middle of the letter at a UTF-16 offset.
_PLACE = """offset => {
  const [range, text] = [new Range(), document.getElementById("passage").firstChild];
  range.setStart(text, offset);
  range.setEnd(text, offset + 1);
  const box = range.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2, box.width];
}"""


@pytest.fixture(scope="module")
def browser():
    with browser_page() as page:
        yield page.context.browser


class Person:
    def __init__(self, page):
        self.page = page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def place(self, text, index=0):
        context = self.page.text_content("#passage")
        before = context[: context.index(text) + index % len(text)]
        return self.page.evaluate(_PLACE, len(before.encode("utf-16-le")) // 2)

    def click(self, text):
        self.page.mouse.click(*self.place(text)[:2])

    def drag(self, text):
        """From the outer half of the text's first letter to that of its last."""
        (x0, y0, width0), (x1, y1, width1) = self.place(text), self.place(text, -1)
        outward = -0.3 if text in ARABIC else 0.3
        self.page.mouse.move(x0 - outward * width0, y0)
        self.page.mouse.down()
        self.page.mouse.move(x1 + outward * width1, y1, steps=3)
        self.page.mouse.up()

    def sees(self, text, where="#question"):
        expect(self.page.locator(where)).to_be_visible(timeout=15_000)
        expect(self.page.locator(where)).to_contain_text(text, timeout=15_000)

    def has_selected(self, text):
        expect(self.page.locator("#answer")).to_have_js_property("textContent", text)


@pytest.fixture
def visit(browser):
    """Opens the page under a name. No test may cause a script error or a request to another host."""
    faults, contexts = [], []

    def signed_in(link, name="Ana", clock=False):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 800}))
        page, origin = contexts[-1].new_page(), link.partition("?")[0]
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        if clock:
            page.clock.install()
        page.goto(link)
        page.fill("#name", name)
        page.keyboard.press("Enter")
        return Person(page)

    yield signed_in
    for context in contexts:
        context.close()
    assert not faults


def ask(project, *passages, wanted=1, suggestions=()):
    """Open a batch with the questions Q0, Q1 ... on these passages."""
    examples = [Example(f"q{i}", f"Q{i}: when was it stopped?", text) for i, text in enumerate(passages)]
    project.write("pool.jsonl", examples)
    with project.set(labels={"source": "queue"}).open() as campaign:
        take_in(campaign)
        with campaign.ledger.write() as db:
            requests = [Request(i, -i, wanted, suggestions) for i in pool.free(db)[0].tolist()]
            batches.open_batch(db, 1, requests, batches.TrainingDetails("entropy"))


def labels(project):
    return [label for _, given in sorted(project.state().labels.current.items()) for label in given]


def span(context, text):
    return (Answer(text, context.index(text)),)


def test_the_mouse_gives_right_offsets_in_any_script(unstarted, visit):
    ask(unstarted, NOTE, ARABIC, CHINESE, MARKUP)
    unstarted.set(labels={"instructions": MARKUP})
    drags = {
        NOTE: "today.\r\n\r\nThe 𝛃-blocker",
        ARABIC: "مدينة الإسكندرية",
        CHINESE: "哈尔滨",
        MARKUP: "bold",
    }
    with serving(unstarted) as (_, link):
        ana = visit(link)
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
    with serving(unstarted) as (_, link):
        ana = visit(link)
        ana.sees("Q0")
        assert ana.page.evaluate("[...CSS.highlights.get('shared')].map(String)") == ["stopped"]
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
    with serving(unstarted) as (_, link):
        ana = visit(link, clock=True)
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


def test_labels_outlast_a_lost_reply_a_reload_and_a_killed_server(unstarted, visit):
    unstarted.set(labels={"source": "queue"})
    with serving(unstarted) as (server, link):
        ana = visit(link)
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


def test_two_people_disagree_and_a_review_settles_it(unstarted, visit):
    ask(unstarted, NOTE, wanted=2)
    with serving(unstarted) as (_, link):
        for name, text, idle in (("Ana", "2019", "your part"), ("Ben", "today", "is done")):
            person = visit(link, name)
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
