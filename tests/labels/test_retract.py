import pytest
from campaigns import POOL
from queues import label_all, open_batch, said

from spanloop.labels import review
from spanloop.labels.queue import Queue


@pytest.fixture
def queue(unstarted):
    with unstarted.open() as campaign:
        yield Queue(campaign)


def counts(project):
    status = project.status()
    return status["labels"], status["pending"]


def test_an_annotators_questions_go_to_someone_else(unstarted, queue):
    open_batch(unstarted)
    queue.submit("ben", said(queue.take("ben").cards[0]))
    queue.leave("ben")
    hers = label_all(queue, "ana")
    out = unstarted.ok("retract", "--annotator", "ana")
    assert "Withdrew 9 labels" in out
    assert "9 questions will be asked again" in out
    assert counts(unstarted) == (1, 9)
    assert "no such label left" in unstarted.ok("retract", "--annotator", "ana")
    assert not queue.take("ana").cards
    with queue.campaign.ledger.read() as db:
        assert review.listing(db, "ana").entries[0].status == "withdrawn"
    assert {card.id for card in label_all(queue, "ben")} == {card.id for card in hers}
    assert unstarted.status()["labels_bought"] == 19


def test_questions_are_asked_again_only_as_far_as_the_budget_goes(unstarted, queue):
    open_batch(unstarted, stop={"max_labels": 13})
    label_all(queue, "ana")
    out = unstarted.ok("retract", "--annotator", "ana")
    assert "7 questions will not be asked again: stop.max_labels" in out
    assert counts(unstarted) == (0, 3)


def test_a_question_that_may_need_a_third_person_reserves_two_labels(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 3}, labels={"overlap": 1}, stop={"max_labels": 9})
    label_all(queue, "ana")
    label_all(queue, "ben")
    unstarted.ok("retract", "--annotator", "ana")
    assert counts(unstarted) == (3, 1)


def test_an_id_withdraws_all_its_labels_or_with_a_name_that_persons(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 2}, labels={"overlap": 1})
    one, two = label_all(queue, "ana")
    label_all(queue, "ben")
    queue.correct("lee", said(one, span=(0, 9)))
    assert "Withdrew 3 labels of 1 question." in unstarted.ok("retract", one.name, one.name)
    unstarted.ok("retract", two.name, "--annotator", "ben")
    standing = unstarted.state().labels.current
    assert {i: [label.annotator for label in own] for i, own in standing.items()} == {two.id: ["ana"]}


def test_existing_labels_are_not_asked_again(unstarted):
    unstarted.write("owned.jsonl", POOL[:3])
    open_batch(unstarted, labels={"existing": "owned.jsonl"})
    assert "asked again" not in unstarted.ok("retract", POOL[0].id)
    assert counts(unstarted) == (2, 10)


def test_mistakes_change_nothing(unstarted, queue):
    assert "not started" in unstarted.refused("retract", "x")
    open_batch(unstarted)
    card, *_ = label_all(queue, "ana")
    assert "--annotator" in unstarted.refused("retract")
    assert "'nowhere'" in unstarted.refused("retract", card.name, "nowhere")
    assert "The annotators are 'ana'" in unstarted.refused("retract", "--annotator", "anna")
    assert counts(unstarted) == (10, 0)
