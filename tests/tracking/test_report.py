import re

from campaigns import TEST
from invented import add_rounds, open_next_batch
from sequences.steps import label

from spanloop import Campaign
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
    assert "not priced" in out.read_text() and "cannot tell yet" in out.read_text()
    assert out.read_text().count("<img") == 1


def test_mistakes_are_named(unstarted):
    assert "has not started" in unstarted.refused("report", unstarted.folder / "report.html")
    assert "must end in .html" in unstarted.refused("report", unstarted.folder / "pool.jsonl")
    assert "no such folder" in unstarted.refused("report", unstarted.folder / "absent" / "report.html")
    assert not (unstarted.folder / "workspace").exists()


def test_a_description_holds_no_markup_of_the_users():
    assert markdown("max_cost in <i>[a](b)</i> on _x_") == r"max_cost in &lt;i&gt;\[a\](b)&lt;/i&gt; on \_x\_"


def opening(project):
    """The report's first three statements, and the whole page."""
    project.ok("report", project.folder / "report.html")
    page = (project.folder / "report.html").read_text()
    return re.findall(r"<dd[^>]*>(.*?)</dd>", page), page


def test_the_report_opens_in_plain_words(unstarted):
    unstarted.set(labels={"cost_per_label": 2}, stop={"max_labels": 60})
    (spent, bought, to_do), _ = opening(add_rounds(unstarted, 30, 45, 55, 60, 62, 65))
    assert spent == "120 USD, for 60 labels."
    assert "out of 100" in bought and "points more than the first model." in bought
    assert to_do.startswith("The budget is used up. 10 more labels (20 USD) should add")
    assert not re.search("max_|F1", spent + bought + to_do)


def test_the_report_of_a_falling_curve_forecasts_nothing_and_names_nobody(unstarted):
    (_, _, to_do), page = opening(add_rounds(unstarted.set(stop={"max_labels": 99}), 70, 80, 85, 60, 40, 20))
    assert to_do.startswith("Buy no more labels for now. The last 30 labels made the model worse")
    assert "should add" not in page and "oracle" not in page


def test_the_report_follows_an_open_batch_and_calls_assumed_time_so(unstarted):
    add_rounds(unstarted.set(stop={"max_labels": 99}), 50).set(labels={"source": "queue"})
    with unstarted.open() as campaign:
        open_next_batch(campaign)
    label(unstarted, "ann", Campaign(unstarted.file).pending()[:4])
    (spent, _, to_do), page = opening(unstarted)
    assert spent.startswith("14 labels") and to_do.startswith("A batch is open: 4 of 10 questions")
    assert "60 seconds each are assumed" in page and "Time was measured" not in page


def test_after_a_change_of_model_the_report_shows_the_rounds_of_the_model_in_use(unstarted):
    (_, bought, _), page = opening(add_rounds(unstarted, 30, 60).set(model={"epochs": 3}))
    assert "out of 100" in bought and "2, earlier settings, in use" in page and "<img" in page
