"""The rules on plain values, without a ledger."""

import numpy as np
import pytest

from spanloop.campaign.budget import Budget
from spanloop.campaign.curve import Point
from spanloop.campaign.holdout import holdout_to_ask
from spanloop.campaign.labels import LabelState, is_done
from spanloop.campaign.new_data import probe_to_ask
from spanloop.campaign.pool import PoolState
from spanloop.campaign.spending import Cost
from spanloop.campaign.stop_rules import stop_rule
from spanloop.campaign.verdicts import verdict
from spanloop.config import Holdout, Labels, Stop
from spanloop.ledger.batches import BatchProgress
from spanloop.ledger.rounds import Round, Score

POOL = PoolState(free=1000, batch_size=50)


def budget(stop=None, bought=0, spent=0.0, seconds=0, reserved=0, round_seconds=0, **labels):
    settings = Labels(source="queue", **labels)
    cost = Cost({"training": spent}, bought, seconds)
    return Budget(Stop(**stop or {}), settings, settings.price, cost, reserved, round_seconds)


def test_what_is_left_is_set_by_the_nearer_limit():
    limits = {"max_labels": 100, "max_cost": 17.5}
    assert budget(limits, 40, 12.0, cost_per_label=0.3).room == (18, "max_cost")
    assert budget(limits, 95, 0.95, cost_per_label=0.01).room == (5, "max_labels")
    assert budget({"max_cost": 0.9}, cost_per_label=0.3).left == 3
    assert budget().room.limit is None


def test_money_that_buys_no_whole_label_is_spent():
    assert budget({"max_cost": 17.5}, 57, 17.1, cost_per_label=0.3).left == 1
    assert budget({"max_cost": 17.5}, 58, 17.4, cost_per_label=0.3).is_spent


def test_open_questions_and_the_next_round_are_set_aside_from_new_batches_only():
    found = budget({"max_cost": 20}, reserved=5, round_seconds=3600, cost_per_label=1, compute_per_hour=2)
    assert (found.left, found.room.labels) == (20, 13)


def test_a_batch_leaves_room_for_second_and_third_opinions():
    assert budget({"max_labels": 14}, overlap=0.2).affordable(50) == 10


def test_the_next_label_is_priced_at_the_pace_so_far_or_else_at_the_assumed_one():
    assert budget(cost_per_hour=60).next_label == 1
    assert budget(bought=2, seconds=80, cost_per_hour=90).next_label == pytest.approx(1)
    assert budget().next_label is None


@pytest.mark.parametrize(
    ("done", "hours", "is_spent", "expected"),
    [
        (10, 0, False, True),
        (9, 1, False, False),
        (8, 3, False, True),
        (7, 3, False, False),
        (0, 0, True, True),
    ],
)
def test_a_batch_is_done_when_answered_or_overdue_with_enough_or_out_of_budget(
    done, hours, is_spent, expected
):
    batch = BatchProgress(1, "train", 1, opened_at=0, closed_at=None, done=done, size=10)
    assert is_done(batch, Labels(deadline="2h"), is_spent, now=3600 * hours) == expected


@pytest.mark.parametrize(
    ("free", "max_labels", "size"), [(1000, 300, 100), (1000, 3000, 200), (10**5, None, 500), (3, 300, 1)]
)
def test_the_test_set_is_a_third_of_the_budget_or_a_fifth_of_the_pool(free, max_labels, size):
    found = holdout_to_ask(
        Holdout(), None, LabelState([], [], []), PoolState(free, 50), budget({"max_labels": max_labels})
    )
    assert found == size


@pytest.mark.parametrize(
    ("new", "left", "size"), [(49, 500, 0), (70, 500, 70), (400, 500, 100), (400, 30, 0)]
)
def test_a_probe_waits_for_enough_new_questions_and_enough_budget(new, left, size):
    pool = PoolState(free=new, batch_size=50, arrived=new, unexamined=new)
    assert probe_to_ask(Stop(), pool, budget({"max_labels": left})) == size


def verdicts(stop, *scores):
    points = []
    for number, f1 in enumerate(scores, 1):
        round_ = Round(number, "", number, {}, None, {}, 50 * number, [], "", None, 0, None, 0, None)
        score = Score({"f1": f1}, (f1 + np.linspace(-1, 1, 20)).tolist())
        points.append(Point(round_, {"test": score}, Cost(None, 0, 0)))
    return {"test": verdict("test", points, stop, whole_pool=50 * len(scores) + POOL.remaining)}


@pytest.mark.parametrize(
    ("settings", "scores", "rule"),
    [
        ({}, [30, 40, 46, 50, 53, 56], None),
        ({"target_f1": 55, "max_labels": 0}, [30, 40, 46, 50, 53, 56], "target_f1"),
        ({"min_gain": 20}, [30, 40, 46, 50, 53, 56], "min_gain"),
        ({"min_gain": 20}, [30, 40], None),
        ({"max_labels": 0}, [30, 40], "max_labels"),
        ({}, [50, 66, 70, 71.4, 71.8, *[72] * 9], "saturation"),
    ],
)
def test_the_first_stop_rule_that_holds_ends_the_campaign(settings, scores, rule):
    stop = Stop(**settings)
    assert stop_rule(stop, scores[-1], verdicts(stop, *scores), POOL, budget(settings)) == rule


def test_a_pool_with_only_unadmitted_questions_is_empty():
    assert stop_rule(Stop(), None, {}, PoolState(free=30, batch_size=50, arrived=30), budget()) == "pool"
