"""What tests of the labelling page share: passages, a batch of questions, and a person at the browser."""

from playwright.sync_api import expect

from spanloop.core.example import Answer, Example
from spanloop.ledger import batches, pool
from spanloop.ledger.batches import Request
from spanloop.steps.prepare import take_in

NOTE = "👩‍⚕️ Seen today.\r\n\r\nThe 𝛃-blocker was stopped in March 2019, and costs $40 a month.\r\nNo pain."
ARABIC = "تأسست المكتبة في مدينة الإسكندرية عام 2002، وهي تطل على البحر."
CHINESE = "𠮷野先生于二〇一九年搬到了哈尔滨，在那里教书。"
MARKUP = "<img src=x onerror=alert(1)> <b>bold</b> &amp; </script> text"

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}

# The middle of the letter at a UTF-16 offset, and its width.
_PLACE = """offset => {
  const texts = document.createTreeWalker(document.getElementById("passage"), NodeFilter.SHOW_TEXT);
  while (offset >= texts.nextNode().length) offset -= texts.currentNode.length;
  const range = new Range();
  range.setStart(texts.currentNode, offset);
  range.setEnd(texts.currentNode, offset + 1);
  const box = range.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2, box.width];
}"""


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

    def tap(self, text):
        self.page.touchscreen.tap(*self.place(text)[:2])

    def can_read(self, text):
        """Is this part of the passage scrolled into view?"""
        view = self.page.locator("#scroller").bounding_box()
        return view["y"] < self.place(text)[1] < view["y"] + view["height"]

    def highlighted(self, name):
        return self.page.evaluate("name => [...CSS.highlights.get(name)].map(String)", name)

    def reviews(self, text="Q"):
        self.page.click("#to-review")
        self.sees("overrides", "#chosen")
        self.sees(text)
        return self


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
