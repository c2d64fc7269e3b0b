import re

from campaigns import TEST
from invented import add_rounds

from spanloop.demo.sample import referral_letters
from spanloop.tracking.runs import markdown

CURRENCY = r"<b>$\x$</b>"


def test_the_report_stands_alone_and_keeps_names_as_text(unstarted):
    unstarted.write("letters.jsonl", referral_letters(5, seed=0))
    unstarted.set(
        unseen={"_letters": "letters.jsonl"}, tracking=False, stop={"max_labels": 60, "target_f1": 99}
    )
    add_rounds(unstarted.set(labels={"cost_per_label": 2, "currency": CURRENCY}), 30, 45, 55, 60, 62, 65)
    out = unstarted.folder / "budget.html"
    unstarted.ok("report", out)
    page = out.read_text()
    assert (
        "Stop: max_labels (60) is reached" in page and "120 &lt;b&gt;$\\x$" in page and CURRENCY not in page
    )
    assert "_letters" in page and "Gain on the test set" in page and "F1 99 " in page
    assert re.findall(r'(?:src|href)="(.{10})', page) == ["data:image"] * 2
    assert TEST[0].question not in page


def test_one_unpriced_round_is_reported_as_such(unstarted):
    out = unstarted.folder / "report.html"
    add_rounds(unstarted, 30).ok("report", out)
    assert "not priced" in out.read_text() and "too early to tell" in out.read_text()
    assert out.read_text().count("<img") == 1


def test_mistakes_are_named(unstarted):
    assert "has not started" in unstarted.refused("report", unstarted.folder / "report.html")
    assert "must end in .html" in unstarted.refused("report", unstarted.folder / "pool.jsonl")
    assert "no such folder" in unstarted.refused("report", unstarted.folder / "absent" / "report.html")
    assert not (unstarted.folder / "workspace").exists()


def test_a_description_holds_no_markup_of_the_users():
    assert markdown("max_cost in <i>[a](b)</i> on _x_") == r"max_cost in &lt;i&gt;\[a\](b)&lt;/i&gt; on \_x\_"
