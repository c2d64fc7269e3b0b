"""Every way of giving a label stays within the budget, and what comes too late is kept."""

import pytest
from queues import label_all, said
from sequences.steps import label, run

from spanloop import Campaign
from spanloop.labels.queue import Queue


@pytest.fixture
def project(quick):
    return quick.set(labels={"source": "queue", "cost_per_label": 1})


def skip_some_and_spend_the_budget(project):
    run(project.set(stop={"max_labels": None, "max_cost": 10}))
    skipped = Campaign(project.file).pending()[:4]
    label(project, "ann", skipped, "[skip]")
    for _ in range(2):
        label(project, "ann")
        status = run(project)
    assert (status.stop_rule, status.cost) == ("max_cost", 10)
    return skipped


def test_answers_to_skipped_questions_wait_apart_until_the_budget_is_raised(project):
    skipped = skip_some_and_spend_the_budget(project)
    submitted = label(project, "ann", skipped)
    assert (submitted.new, submitted.corrected, submitted.over_budget) == (0, 0, 4)
    status = run(project)
    assert (status.cost, status.training_labels, status.labels_over_budget) == (10, 10, 4)
    assert "4 answers came when the budget was spent" in status.warnings[0]
    status = run(project.set(stop={"max_cost": 13}))
    assert (status.cost, status.training_labels, status.labels_over_budget) == (13, 13, 1)


def test_a_retracted_persons_answers_that_were_kept_apart_are_never_bought(project):
    label(project, "spam", skip_some_and_spend_the_budget(project))
    project.ok("retract", "--annotator", "spam")
    status = run(project.set(stop={"max_cost": 20}))
    assert (status.cost, status.labels_over_budget) == (10, 0)


@pytest.mark.parametrize("in_hand", [1, 2])
def test_questions_that_stayed_on_a_screen_do_not_pass_the_limit(project, monkeypatch, in_hand):
    run(project.set(stop={"max_labels": 10}))
    label(project, "cy", Campaign(project.file).pending()[: 10 - in_hand])
    with project.open() as campaign:
        queue = Queue(campaign)
        cards = queue.take("ann").cards
        label(project, "bo")  # Ann is away, or her network is.
        for card in cards:
            queue.submit("ann", said(card))
    status = project.status()
    assert (len(cards), status["labels_bought"], status["labels_over_budget"]) == (in_hand, 10, in_hand)


@pytest.mark.parametrize("source", ["queue", "oracle"])
def test_a_label_that_the_budget_pays_in_part_is_not_bought(project, source):
    project.set(labels={"source": source, "cost_per_label": 0.3}, sampling={"batch": 80})
    run(project.set(stop={"max_labels": None, "max_cost": 17.5}))
    with project.open() as campaign:
        label_all(Queue(campaign), "ann")
    assert run(project).cost == pytest.approx(17.4)


def test_slow_work_is_not_charged_past_the_limit(project):
    run(project.set(labels={"cost_per_label": None, "cost_per_hour": 360}, stop={"max_cost": 20}))
    with project.open() as campaign:
        cards = label_all(Queue(campaign), "ann", seconds=110)
    status = project.status()
    assert 11 <= status["cost"] <= 20
    assert status["labels"] + status["labels_over_budget"] == len(cards)


@pytest.mark.parametrize("stop", [{"max_labels": 30}, {"max_labels": None, "max_cost": 25}])
def test_a_test_set_that_would_take_the_whole_budget_is_refused(project, stop):
    project.set(test=None, holdout={"size": 30}, labels={"source": "oracle"}, stop=stop)
    assert "would take all of the budget" in project.refused("run")
    assert project.status()["labels_bought"] == 0


def test_a_deleted_price_ends_and_a_retracted_labels_successor_is_no_overlap(project):
    run(project)
    label(project, "ann")
    project.ok("retract", "--annotator", "ann")
    label(project, "bo", Campaign(project.file).pending()[:4])
    label(project.set(labels={"cost_per_label": None}), "bo")
    status = project.status()
    assert (status["labels_bought"], status["cost"], status["cost_items"]["overlap"]) == (20, 14, 0)
