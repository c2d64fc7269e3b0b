import re

import pytest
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
        r"Continue: 10 more labels \(10 USD, about 10 minutes\) should add (\S+) F1 \((\S+) to (\S+)\)\."
    )
    gain, low, high = map(float, re.match(pattern, status["reason"]).groups())
    assert status["state"] == "ready"
    assert 0 < low < gain < high < 4
    assert status["champion"]["gain"] == pytest.approx(28, abs=0.3)
    assert status["champion"]["coverage"] == pytest.approx(0.58 / 0.9, abs=0.01)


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


def test_a_small_test_set_is_called_so_with_the_size_that_it_needs(unstarted):
    status = add_rounds(unstarted, 50, 62).set(stop={"target_f1": 60}).status()
    size, needed = re.search(
        r"too small.* It has (\d+) questions and needs about ([\d,]+)\.", status["reason"]
    ).groups()
    assert int(needed.replace(",", "")) > 5 * int(size)
    assert status["cost"] is None
    assert "Cost: not priced" in unstarted.ok("status")
