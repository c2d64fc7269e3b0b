import time
from collections import Counter
from itertools import groupby
from random import Random

import pytest
from campaigns import POOL
from queues import label_all, open_batch, said

from spanloop import Campaign
from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.prediction import Span
from spanloop.labels import cards, review
from spanloop.labels.gate import Gate
from spanloop.labels.queue import Queue
from spanloop.ledger import batches, leases, pool
from spanloop.ledger.batches import Request
from spanloop.steps.prepare import take_in


@pytest.fixture
def queue(unstarted):
    with unstarted.set(labels={"source": "queue"}, stop={"max_labels": 100}).open() as campaign:
        yield Queue(campaign)


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""

    def seconds(count):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + count)

    return seconds


def first(queue, annotator):
    return queue.take(annotator).cards[0]


def test_it_follows_a_campaign_from_before_its_first_run(unstarted, queue):
    assert queue.take("ana").idle[0] == "The campaign has not started"
    batch = open_batch(unstarted)
    assert len(label_all(queue, "ana")) == 10
    turn = queue.take("ana")
    assert (turn.idle[0], turn.progress.done, turn.completes) == ("The batch is done", 10, True)
    with queue.campaign.ledger.write() as db:
        batches.close(db, batch)
    assert queue.take("ana").idle[0] == "No batch is open"
    open_batch(unstarted)
    assert len(label_all(queue, "ana")) == 10
    assert unstarted.status()["labels"] == 20


def test_an_oracles_questions_are_not_handed_out(unstarted, queue):
    open_batch(unstarted)
    unstarted.set(labels={"source": "oracle"})
    assert queue.take("ana").idle[0] == "This campaign asks no people"


def test_questions_on_a_passage_come_together_and_people_get_different_passages(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 60})
    assert first(queue, "ana").context != first(queue, "ben").context
    queue.leave("ben")
    passages = [passage for passage, _ in groupby(card.context for card in label_all(queue, "ana"))]
    assert len(passages) == len(set(passages)) < 60


def test_a_question_loaded_ahead_yields_to_someone_with_nothing_to_do(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 2})
    current, ahead = queue.take("ana").cards
    assert queue.take("ben").cards == [ahead]
    assert queue.take("cy").idle[0] == "Others are on the last questions"
    assert queue.submit("ana", said(current), showing=ahead.id).cards == []


def test_an_abandoned_lease_returns_and_its_late_label_is_kept(unstarted, queue, wait):
    open_batch(unstarted, sampling={"batch": 1})
    card = first(queue, "ana")
    wait(leases.LEASE_SECONDS - 10)
    queue.take("ana", card.id)
    wait(leases.LEASE_SECONDS - 10)
    assert not queue.take("ben").cards
    wait(20)
    assert first(queue, "ben") == card
    assert not queue.take("ana", card.id).cards
    queue.submit("ben", said(card))
    queue.submit("ana", said(card, span=(5, 9)))
    assert [label.annotator for label in unstarted.state().labels.training[card.id]] == ["ben", "ana"]


def test_a_repeated_submit_is_one_label_even_after_its_undo(unstarted, queue):
    open_batch(unstarted)
    card = first(queue, "ana")
    submission = said(card)
    queue.submit("ana", submission)
    queue.submit("ana", submission)
    assert len(unstarted.state().labels.history) == 1
    assert queue.undo("ana", card.id).cards[0] == queue.undo("ana", card.id).cards[0] == card
    queue.submit("ana", submission)
    assert [label.kind for label in unstarted.state().labels.history] == ["answer", "undo"]


def test_flagged_questions_are_not_asked_again(unstarted, queue):
    open_batch(unstarted, labels={"overlap": 1})
    label_all(queue, "ana", kind="flag")
    assert not queue.take("ben").cards
    assert not unstarted.state().labels.training


def test_a_skipped_question_goes_to_one_other_person_but_the_batch_does_not_wait(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 2})
    one, two = label_all(queue, "ana", kind="skip")
    assert queue.take("ana").completes
    assert queue.take("ben").cards == [one, two]
    assert queue.take("cy").cards == [two]
    assert not queue.take("dee").cards
    queue.submit("ben", said(one))
    queue.submit("cy", said(two, kind="skip"))
    assert not queue.take("dee").cards
    assert list(unstarted.state().labels.training) == [one.id]


def test_a_skipped_question_is_not_bought_after_the_campaign_has_stopped(quick):
    quick.set(labels={"source": "queue"}).write("pool.jsonl", POOL[:4])
    quick.ok("run")
    with quick.open() as campaign:
        queue = Queue(campaign)
        queue.submit("ana", said(first(queue, "ana"), kind="skip"))
        label_all(queue, "ana")
        quick.ok("run")
        assert quick.status()["state"] == "stopped" and not queue.take("ben").cards
    assert quick.ok("retract", "--annotator", "ANA") and quick.status()["labels"] == 0


def test_a_skip_in_a_file_is_final_and_a_skipped_question_needs_a_budget(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 3})
    campaign = Campaign(unstarted.file)
    campaign.submit({campaign.pending()[0].id: "[skip]"}, "ana")
    skipped = first(queue, "ana")
    queue.submit("ana", said(skipped, kind="skip"))
    label_all(queue, "ana")
    assert queue.take("ben").cards == [skipped]
    unstarted.set(stop={"max_labels": 1})
    assert not queue.take("cy").cards


def test_names_that_differ_in_case_are_one_person_before_their_first_label(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 1}, labels={"overlap": 1})
    card = first(queue, "Zoe")
    assert first(queue, "zoe") == card == first(queue, "Ben")
    queue.submit("zoe", said(card))
    queue.submit("ZOE", said(card, span=(0, 9)))
    state = unstarted.state()
    assert ({label.annotator for label in state.labels.history}, state.budget.spent.labels) == ({"Zoe"}, 1)
    assert queue.undo("zoe", card.id).cards == [card]


def test_two_people_answer_and_a_third_decides_without_seeing_their_answers(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 1}, labels={"overlap": 1})

    def seen_by(name):
        with queue.campaign.ledger.read() as db:
            return [entry.status for entry in review.listing(db, name).entries]

    card = first(queue, "ana")
    assert first(queue, "ben") == card
    assert not queue.take("cy").cards
    assert not queue.submit("ana", said(card)).cards
    assert seen_by("ben") == []
    assert queue.submit("ben", said(card, span=None)).idle[0] == "You have done your part"
    assert (seen_by("ana"), seen_by("cy")) == (["disagreement"], [])
    with pytest.raises(InputError, match="must not see"):
        queue.uncorrect("cy", card.id)
    assert label_all(queue, "cy", span=(0, 9)) == [card]
    assert [label.annotator for label in unstarted.state().labels.training[card.id]] == ["ana", "cy"]


def test_review_lists_disagreements_first_and_a_correction_overrides(unstarted, queue):
    open_batch(unstarted, sampling={"batch": 3}, labels={"overlap": 1})
    disputed, flagged, agreed = label_all(queue, "ana")
    queue.submit("ben", said(disputed, span=(5, 20)))
    queue.submit("ben", said(flagged, kind="flag"))
    queue.submit("ben", said(agreed))
    with queue.campaign.ledger.read() as db:
        entries = review.listing(db, "lee").entries
        assert [entry.id for entry in review.listing(db, "lee", agreed.name.upper()).entries] == [agreed.id]
    assert [entry.status for entry in entries] == ["disagreement", "bad question", "agreed"]
    assert queue.correct("lee", said(disputed, span=(0, 9))).status == "corrected"
    assert [label.annotator for label in unstarted.state().labels.training[disputed.id]] == ["lee"]
    assert queue.uncorrect("lee", disputed.id).status == "disagreement"


def test_a_closed_batchs_leftovers_come_after_the_open_batch(unstarted, queue):
    old = open_batch(unstarted, sampling={"batch": 1})
    with queue.campaign.ledger.write() as db:
        batches.close(db, old)
    new = open_batch(unstarted)
    assert [card.batch_id for card in label_all(queue, "ana")] == [new, old]


def test_a_deadline_completes_a_batch_that_is_done_enough(unstarted, queue, wait):
    open_batch(unstarted, sampling={"batch": 4}, labels={"deadline": "1h", "min_done": 0.5})
    wait(3600)
    assert [queue.submit("ana", said(first(queue, "ana"))).completes for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    "settings",
    [
        {"stop": {"max_labels": 3}},
        {"stop": {"max_cost": 0.9}, "labels": {"cost_per_label": 0.3}},
        {"stop": {"max_cost": 0.15}, "labels": {"cost_per_hour": 36, "seconds_per_label": 5}},
    ],
)
def test_a_lowered_budget_ends_the_handing_out_but_its_last_label_can_be_redone(unstarted, queue, settings):
    open_batch(unstarted)
    unstarted.set(**settings)
    *_, last = label_all(queue, "ana")
    assert unstarted.status()["labels"] == 3
    assert queue.take("ben").idle[0] == "The budget is spent"
    assert queue.undo("ana", last.id).cards == [last]
    assert not queue.take("ben").cards
    assert queue.take("ana", last.id).cards == [last]
    assert queue.submit("ana", said(last, span=(5, 9))).completes
    assert unstarted.status()["labels_bought"] == 3


def test_questions_on_screens_count_against_the_budget(unstarted, queue):
    open_batch(unstarted)
    unstarted.set(stop={"max_labels": 2})
    assert [bool(queue.take(name).cards) for name in ("ana", "ben", "cy")] == [True, True, False]
    assert queue.take("cy").idle.title == "The budget is nearly spent"


def test_edits_of_the_campaign_file_are_noticed_and_faulty_ones_change_nothing(unstarted, queue, capsys):
    open_batch(unstarted, labels={"cost_per_label": 1})
    queue.submit("ana", said(first(queue, "ana")))
    unstarted.set(labels={"cost_per_label": 10, "instructions": "Be brief."})
    assert queue.submit("ana", said(first(queue, "ana"))).instructions == "Be brief."
    assert unstarted.status()["cost"] == 11
    for text in ("pool: [", unstarted.file.read_text().replace("brief", "long") + "name: other\n"):
        unstarted.file.write_text(text)
        assert queue.take("ana").instructions == "Be brief."
        assert "keeps its earlier settings" in capsys.readouterr().err


def test_no_label_is_confirmed_into_a_deleted_ledger(unstarted):
    open_batch(unstarted, ledger="sqlite:///own.db")
    with unstarted.open() as campaign:
        queue = Queue(campaign)
        card = first(queue, "ana")
        (unstarted.folder / "own.db").unlink()
        with pytest.raises(SpanloopError, match="deleted or replaced"):
            queue.submit("ana", said(card))


@pytest.mark.parametrize(
    "fault", [{"span": (4, 4)}, {"span": (-1, 4)}, {"span": (0, 9999)}, {"key": "1"}, {"question": 9999}]
)
def test_a_faulty_submission_is_refused(unstarted, queue, fault):
    open_batch(unstarted)
    with pytest.raises(InputError):
        queue.submit("ana", said(first(queue, "ana"), **fault))
    assert not unstarted.state().labels.history


@pytest.mark.parametrize("role", ["train", "test", "probe"])
def test_only_likely_suggestions_are_offered_and_never_on_test_questions(queue, role):
    take_in(queue.campaign)
    with queue.campaign.ledger.write() as db:
        ids = pool.free(db)[0][:3].tolist()
        likely = Span(pool.fetch(db, ids)[ids[0]].context[:4], 0, 0.7)
        spans = (likely, Span("", 0, cards.LIKELY - 0.01))
        requests = [Request(i, score, suggestions=spans) for i, score in zip(ids, (2, 2, 1), strict=True)]
        details = {
            "train": batches.TrainingDetails("entropy"),
            "test": batches.HoldoutDetails(3),
            "probe": batches.ProbeDetails("new-1", after=0, labels=0, known_passages=False),
        }
        batches.open_batch(db, 1, requests, details[role])
        assert [cards.card(db, i).rank for i in ids] == [1, 1, 3]
        card = cards.card(db, ids[0])
    assert (card.chosen, card.suggestions) == (("entropy", (likely,)) if role == "train" else (role, ()))
    queue.submit("ana", said(card, suggested=True))
    queue.submit("ben", said(card, suggested=True, span=None))
    assert [label.suggested for label in queue.campaign.state().labels.history] == [role == "train", False]


@pytest.mark.parametrize("seed", range(2))
def test_whatever_people_do_no_question_is_overleased_and_the_cost_is_kept_exactly(
    unstarted, queue, wait, seed
):
    prices = {"overlap": 0.5, "cost_per_label": 0.3, "cost_per_hour": 20}
    open_batch(unstarted, sampling={"batch": 15}, labels=prices)
    rng, hands, answered, gate = (
        Random(seed),
        {},
        {name: [] for name in "abcde"},
        Gate(unstarted.state().config),
    )
    for _ in range(70):
        name, dice = rng.choice("abcde"), rng.random()
        hand = hands.get(name, [])
        if dice < 0.05:
            wait(leases.LEASE_SECONDS)
            continue
        if dice < 0.2 and answered[name]:
            turn = queue.undo(name, answered[name].pop())
        elif dice < 0.8 and hand:
            how = rng.choice([{}, {}, {"span": None}, {"span": None}, {"kind": "skip"}])
            answered[name].append(hand[0].id)
            turn = queue.submit(name, said(hand[0], **how), hand[1].id if hand[1:] else None)
        else:
            turn = queue.take(name, hand[0].id if hand else None)
        hands[name] = turn.cards
        with queue.campaign.ledger.read() as db:
            live, kept = leases.live(db), gate.budget(db)
        state = queue.campaign.state()
        holders = Counter(lease.question_id for lease in live)
        for card in turn.cards:
            is_skipped = [label.kind for label in state.labels.current.get(card.id, [])] == ["skip"]
            assert holders[card.id] <= (1 if is_skipped else state.labels.outcomes[card.id].needs)
        assert not {card.id for card in turn.cards} & set(answered[name])
        spent = state.spending.so_far
        assert (kept.spent.labels, kept.spent.total) == (spent.labels, pytest.approx(spent.total, abs=1e-4))
        assert kept.left == state.budget.left
    assert len(state.labels.history) > 15
