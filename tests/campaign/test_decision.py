import re

import pytest
from campaigns import TEST
from invented import add_rounds

from spanloop.demo.sample import clinic_notes, referral_letters

RISING = [30, 40, 46, 50, 53, 56, 58]
LEVEL = [50, 66, 70, 71.4, 71.8, 72, 72, 72, 72, 72, 72, 72, 72, 72]


@pytest.fixture
def campaign(unstarted):
    unstarted.write("test.jsonl", clinic_notes(100, seed=1))
    unstarted.write("letters.jsonl", referral_letters(100, seed=2))
    return unstarted.set(labels={"cost_per_label": 0.5, "cost_per_hour": 30}, stop={"max_labels": None})


def test_a_rising_curve_goes_on_with_its_price_and_forecast(campaign):
    status = add_rounds(campaign, *RISING).status()
    pattern = (
        r"Continue: 10 more labels \(10 USD, about 10 minutes at an assumed 60 seconds a label\) "
        r"should add (\S+) F1 \((\S+) to (\S+)\)\."
    )
    gain, low, high = map(float, re.match(pattern, status["reason"]).groups())
    assert status["state"] == "ready"
    assert 0 < low < gain < high < 4
    assert status["champion"]["gain"] == pytest.approx(28, abs=0.3)
    assert status["champion"]["coverage"] == pytest.approx(0.58, abs=0.01)


def test_two_rounds_forecast_nothing_and_stop_nothing(campaign):
    status = add_rounds(campaign, 70, 70).set(stop={"min_gain": 50}).status("--target-f1", 80, "--budget", 20)
    assert status["state"] == "ready"
    assert "too early" in status["reason"]
    assert "cannot tell yet" in status["target_f1"]["sentence"]
    assert (status["budget"]["labels"], status["budget"]["f1"]) == (20, None)


def test_every_watched_set_must_saturate(campaign):
    campaign.set(unseen={"letters": "letters.jsonl"})
    rising = [*RISING, 60, 61.5, 63, 64, 65, 66, 67]
    add_rounds(campaign, *({"test": a, "letters": b} for a, b in zip(rising, LEVEL, strict=True)))
    status = campaign.status()
    assert status["state"] == "ready"
    assert re.search(r"Unseen set letters saturated at \d+ labels\.", status["reason"])
    assert campaign.set(stop={"watch": ["test", "letters"]}).status()["state"] == "ready"
    assert campaign.set(stop={"watch": "letters"}).status()["stop_rule"] == "saturation"
    assert campaign.set(stop={"saturation": False}).status()["state"] == "ready"
    assert campaign.set(stop={"min_gain": 2}).status()["stop_rule"] == "min_gain"


def test_limits_stop_a_campaign_and_say_what_more_would_buy(campaign):
    add_rounds(campaign, *RISING)
    assert campaign.set(stop={"min_gain": 30}).status()["stop_rule"] == "min_gain"
    assert campaign.set(stop={"min_gain": 1, "target_f1": 55}).status()["stop_rule"] == "target_f1"
    status = campaign.set(stop={"target_f1": 90, "max_cost": 70.5}).status()
    assert status["stop_rule"] == "max_cost"
    assert "70 USD spent. Another 10 labels (10 USD" in status["reason"]
    assert campaign.set(stop={"max_cost": 74}).status()["reason"].startswith("Continue: 4 more labels (4 USD")


def test_what_a_target_would_cost_and_a_budget_would_buy(campaign):
    add_rounds(campaign, *RISING)
    target = campaign.status("--target-f1", 62)["target_f1"]
    assert 10 < target["labels"] == target["cost"] < 80
    assert campaign.status("--budget", target["cost"])["budget"]["f1"] == pytest.approx(62, abs=0.7)
    assert "not reachable with this pool" in campaign.ok("status", "--target-f1", 95)
    assert "is reached" in campaign.ok("status", "--target-f1", 50)
    assert "all that is left of the pool" in campaign.ok("status", "--budget", 5000)
    assert "--budget" in campaign.refused("status", "--budget", "nan")


def test_advice_on_a_small_test_set_is_priced_and_the_same_from_round_to_round(unstarted):
    size = len(TEST)
    advice = f"Another {size} test questions ({2 * size} USD) in the test file would narrow that"
    unstarted.set(stop={"target_f1": 60}, labels={"cost_per_label": 2})
    assert advice in add_rounds(unstarted, 50, 62).status()["reason"]
    assert advice in add_rounds(unstarted, 66).status()["reason"]


def test_every_offer_includes_second_opinions(campaign):
    add_rounds(campaign, *RISING)
    campaign.set(labels={"source": "queue", "overlap": "20%"}, stop={"max_labels": 500})
    campaign.ok("run", "--rounds", 0)
    status = campaign.status("--budget", 12)
    assert status["reason"].startswith("Continue: 12 more labels (12 USD")
    assert (status["budget"]["labels"], status["budget"]["cost"]) == (12, 12)
    gain = re.search(r"should add (\S+) F1", status["reason"])[1]
    assert f"should add {gain} F1" in status["budget"]["sentence"]
    assert status["budget"]["f1"] == pytest.approx(status["champion"]["f1"] + float(gain), abs=0.051)
    assert "Another 12 labels (12 USD" in campaign.set(stop={"max_labels": 70}).status()["reason"]


def test_a_price_for_computing_alone_does_not_pass_for_the_labels(unstarted):
    assert "Cost: not priced" in add_rounds(unstarted, 50).ok("status")
    add_rounds(unstarted.set(labels={"compute_per_hour": 2}), 60)
    assert "The labels are not priced" in unstarted.status()["warnings"][0]


def test_labels_that_make_the_model_worse_stop_the_spending_and_are_named(campaign):
    status = add_rounds(campaign, 70, 80, 84, 80, 50, 21).status("--budget", 50, "--target-f1", 90)
    assert (status["state"], status["stop_rule"]) == ("stopped", "falling")
    assert "The last 30 labels (30 USD) made the model worse" in status["reason"]
    assert "batches of round 4, round 5 and round 6" in status["reason"] and "oracle" not in status["reason"]
    assert "came from oracle (30 labels)" in status["warnings"][0]
    assert "should add" not in status["reason"] and "test set" not in status["reason"]
    assert (
        status["budget"]["f1"]
        is status["target_f1"]["f1"]
        is status["verdicts"]["test"]["gain_per_100"]
        is None
    )
    assert campaign.set(stop={"falling": False}).status()["state"] == "ready"
    at_the_limit = campaign.set(stop={"falling": True, "max_labels": 60}).status()
    assert "first correct or `spanloop retract`" in at_the_limit["next"]
    assert at_the_limit["stop_rule"] == "max_labels" and "made the model worse" in at_the_limit["reason"]


@pytest.mark.parametrize(
    ("scores", "rule"), [([80, 70], None), ([80, 70, 81], None), ([80, 70, 70], "falling")]
)
def test_a_small_fall_must_show_twice(campaign, scores, rule):
    assert add_rounds(campaign, *scores).status()["stop_rule"] == rule


@pytest.mark.parametrize(
    ("scores", "rule"),
    [([4] * 4, "flat"), ([60] * 4, "flat"), ([4] * 3, None), ([4, 4, 6, 15], None), ([60, 62, 63, 64], None)],
)
def test_a_model_that_learns_nothing_does_not_get_the_whole_budget(campaign, scores, rule):
    campaign.write("pool.jsonl", clinic_notes(200, seed=0))
    assert add_rounds(campaign.set(sampling={"batch": 50}), *scores).status()["stop_rule"] == rule


def test_a_flat_test_set_does_not_stop_labels_that_are_bought_for_another(campaign):
    campaign.write("pool.jsonl", clinic_notes(200, seed=0))
    campaign.set(sampling={"batch": 50}, unseen={"letters": "letters.jsonl"}, stop={"watch": "letters"})
    assert (
        add_rounds(campaign, *({"test": 60, "letters": f1} for f1 in RISING[:4])).status()["state"] == "ready"
    )
