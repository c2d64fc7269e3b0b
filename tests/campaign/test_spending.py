import itertools

from spanloop.campaign.spending import Spending
from spanloop.core.label import Label
from spanloop.core.price import Price

ids = itertools.count(1)


def label(question, who="Ada", kind="answer", source="page", seconds=36, replaces=None, at=10):
    return Label(next(ids), question, who, source, kind, (), (), seconds, False, replaces and replaces.id, at)


def price(since=0, per_label=None, per_hour=None, compute=None):
    return Price(since, per_label, per_hour, compute, 60)


def test_cost_is_itemised():
    history = [label(1), label(2), label(2, "Bo"), label(3, kind="skip"), label(4, source="existing")]
    cost = Spending(history, {1}, [(20, 1800)], [price(0, 1, 10, 4)]).so_far
    assert cost.items == {"test": 1.1, "training": 1.1, "overlap": 1.1, "skipped": 0.1, "compute": 2}
    assert (cost.total, cost.labels, cost.pace) == (5.4, 3, 48)


def test_corrections_reviews_and_undone_labels_cost_only_their_time():
    first, undone = label(1), label(2)
    history = [first, label(1, replaces=first), label(1, "Bo", source="review")]
    history += [undone, label(2, kind="undo", replaces=undone), label(2)]
    cost = Spending(history, (), [], [price(0, 1, 10)]).so_far
    assert (cost.labels, cost.total, cost.items["overlap"]) == (2, 2.5, 0)


def test_a_retracted_label_stays_paid_for():
    first = label(1)
    history = [first, label(1, kind="retract", replaces=first), label(1, "Bo")]
    assert Spending(history, (), [], [price(0, 1)]).so_far.total == 2


def test_the_first_price_covers_earlier_labels_and_a_change_rewrites_nothing():
    history = [label(1, at=5), label(2, at=15), label(3, at=25)]
    assert Spending(history, (), [], [price(0)]).so_far.total is None
    spending = Spending(history, (), [], [price(0), price(10, 0.3), price(20, 0.5)])
    assert (spending.until(20).total, spending.so_far.total, spending.price.per_label) == (0.6, 1.1, 0.5)
