"""A stopped campaign reopens only when new questions give reason."""

from dataclasses import replace

import pytest
from campaigns import POOL
from invented import answers

from spanloop.campaign.new_data import is_worse
from spanloop.core.example import Answer
from spanloop.demo.sample import clinic_notes
from spanloop.ledger import pool


@pytest.fixture
def stopped(project):
    """A campaign that has labelled its whole pool, and whose model is right now and then."""
    project.write("pool.jsonl", POOL[:30])
    project.write("test.jsonl", clinic_notes(40, seed=1))
    project.set(pool="pool*.jsonl", model={"epochs": 8, "learning_rate": 3e-3}, sampling={"batch": 30})
    project.set(stop={"max_labels": 200, "probe": 40}).ok("run")
    assert project.status()["stop_rule"] == "pool"
    return project


def test_more_of_the_same_is_sampled_and_gives_no_reason(stopped):
    more = clinic_notes(40, seed=3)
    stopped.write("pool2.jsonl", more[:20])
    assert "a sample is checked once there are 30" in stopped.ok("run")
    assert stopped.status()["labels"] == 30

    stopped.write("pool2.jsonl", more)
    assert "give no reason to go on" in stopped.ok("run")
    status = stopped.status()
    assert (status["state"], status["labels"], len(status["rounds"])) == ("stopped", 70, 1)
    assert stopped.set(stop={"probe": 0}).status()["state"] == "ready"


def test_questions_that_the_champion_fails_reopen_the_campaign_and_become_a_watched_set(stopped):
    # All ask for the opening word, which no answer so far has been.
    other = [replace(e, answers=(Answer(e.context.split()[0], 0),)) for e in clinic_notes(40, seed=3)]
    stopped.write("pool2.jsonl", other)
    assert "reopen the campaign" in stopped.ok("run", "--rounds", 1)
    status = stopped.status()
    assert [row["labels"] for row in status["rounds"]] == [30, 60]
    assert status["verdicts"]["new-1"]["watched"]
    with stopped.open() as campaign, campaign.ledger.read() as db:
        state = campaign.state()
        probed = {question.context for question in state.curve.sets["new-1"].questions(db)}
        assert not probed & {question.context for question in pool.fetch(db, state.labels.training).values()}


def test_a_probe_stays_within_the_budget(stopped):
    stopped.write("pool2.jsonl", clinic_notes(40, seed=3))
    assert "the budget has no room" in stopped.set(stop={"max_labels": 45}).ok("run")
    assert stopped.status()["labels"] == 30


def test_further_gold_answers_do_not_make_the_test_set_look_easier():
    old, new = clinic_notes(40, seed=1), clinic_notes(40, seed=2)
    lenient = [replace(example, aliases=("zzz",)) for example in old]  # Every wrong answer would count.
    assert not is_worse((lenient, answers(old, 60)), (new, answers(new, 60)))[0]
    assert is_worse((old, answers(old, 60)), (new, answers(new, 40)))[0]
