"""A campaign with an assistant. A stand-in takes the place of its own model."""

import threading
from dataclasses import replace

import pandas as pd
import pytest
from campaigns import POOL, TEST
from sequences.stand_in import Crash, StandInReader
from teachers.chat_server import knowing, quoting

from spanloop.campaign import checkpoints
from spanloop.core.example import Answer, passage_key, question_key
from spanloop.labels.cards import card
from spanloop.ledger import machine_answers, pool


@pytest.fixture
def assisted(quick, chat):
    return quick.set(
        model={"name": "answering"}, assistant={"url": chat.url, "model": "large", "questions": 30}
    )


def learned(project):
    state = project.state()
    folder = checkpoints.folder(state.config, state.curve.latest)
    return [tuple(pair) for pair in StandInReader.load(folder).learned]


def test_a_better_assistant_teaches_and_its_answers_are_no_labels(assisted, chat):
    assert "Its answers are suggested" in assisted.set(assistant={"cost_per_question": 0.5}).ok("run")
    status = assisted.status()
    assert status["assistant"]["f1"] == 100 > status["assistant"]["champion_f1"]
    assert status["assistant"]["cost_per_question"] == 0.5
    assert status["cost_items"] == {"assistant": 0.5 * (len(TEST) + 30)}
    assert (status["labels"], status["labels_bought"], status["state"]) == (20, 20, "stopped")
    assert status["rounds"][1]["machine_labels"] == 30
    assert len(set(learned(assisted))) == len(learned(assisted)) == 20 + status["rounds"][2]["machine_labels"]
    assert set(chat.asked.values()) == {1}
    assisted.ok("run")
    assert len(chat.requests) == len(TEST) + 30


def test_no_test_passage_is_taught_or_shown_as_an_example(assisted, chat):
    assisted.set(test=None, holdout={"size": 15}, stop={"max_labels": 35}, champion={"refit": False}).ok(
        "run"
    )
    with assisted.open() as campaign, campaign.ledger.read() as db:
        tested = {example.context for example in campaign.state().curve.sets["test"].examples(db)}
    assert len(learned(assisted)) > 40 and tested.isdisjoint(context for _, context in learned(assisted))
    shown = {turn["content"] for request in chat.requests for turn in request["messages"][1:-1]}
    assert shown and not any(context[:120] in turn for turn in shown for context in tested)


def test_a_bad_assistant_is_asked_nothing_after_its_audition(assisted, chat):
    chat.reply = lambda *_: quoting("words that no passage has")
    assert "not shown to be better" in assisted.ok("run")
    status = assisted.status()
    assert len(chat.requests) == status["assistant"]["dropped"] == len(TEST)
    assert len(learned(assisted)) == 20


def test_its_answers_are_the_suggestions_for_people(assisted):
    assisted.set(labels={"source": "queue"}).ok("run")
    gold = {example.id: example.answers[0].text for example in POOL}
    with assisted.open() as campaign, campaign.ledger.read() as db:
        cards = [card(db, ask.question_id) for ask in campaign.state().labels.asks]
    assert len(cards) == 10 and all([s.text for s in one.suggestions] == [gold[one.name]] for one in cards)


def test_a_spreadsheet_has_its_suggestions_but_none_for_the_test_set(assisted):
    gold, sheet = {e.id: e.answers[0].text for e in POOL}, assisted.folder / "batch.csv"
    assisted.set(test=None, holdout={"size": 12}, labels={"source": "queue"}, stop={"max_labels": 40})
    for is_test_set in (True, False):
        assisted.ok("run")
        assisted.ok("export", sheet, "--pending")
        rows = pd.read_csv(sheet, dtype=str)
        assert ("suggestion" not in rows) == is_test_set
        if is_test_set:
            rows.assign(answer=rows["id"].map(gold)).to_csv(sheet, index=False)
        else:
            assert list(rows["suggestion"]) == list(rows["id"].map(gold))
        assisted.ok("import", sheet)
    assert assisted.status()["labels"] == 12  # A suggestion that is left standing is no label.


@pytest.mark.parametrize("name", ["labels.csv", "labels.json"])
def test_an_export_marks_machine_labels_and_they_never_come_back_as_peoples(assisted, name):
    assisted.ok("run")
    before, out = assisted.status(), assisted.folder / name
    assert "marked as model-labelled" in assisted.ok("export", out)
    assert out.read_text().count("model-labelled") == before["assistant"]["machine_labels"] > 0
    assisted.ok("import", out)
    assert assisted.status() == before
    assert "holds a model's answers" in assisted.set(test=name).refused("run")


@pytest.mark.parametrize("price", [{"cost_per_question": 0.01}, {}])
def test_max_cost_holds_and_takes_nothing_from_the_labels(assisted, chat, price):
    limit = (len(TEST) + 5) / 100
    assisted.set(labels={"cost_per_label": 0.1}, stop={"max_labels": None, "max_cost": 2})
    assisted.set(assistant={"max_cost": limit, **price}).ok("run")
    status = assisted.status()
    assert (status["labels_bought"], status["cost_items"]["assistant"]) == (20, limit)
    assert "reached assistant.max_cost" in status["assistant"]["sentence"] and status["state"] == "stopped"
    assisted.set(assistant={"max_cost": limit + 0.05}).ok("run")
    assert len(chat.requests) == len(TEST) + 10 and set(chat.asked.values()) == {1}


def test_after_an_outage_the_campaign_goes_on_and_the_next_run_tries_again(assisted, chat):
    chat.reply = lambda *_: (503, {})
    result = assisted.call("run")
    assert result.code == 0 and result.err.count("answers HTTP 503") == 1
    status = assisted.status()
    assert (status["state"], status["labels_bought"], status["assistant"]["questions"]) == ("stopped", 20, 0)
    assert len(chat.asked) == 3 and any("HTTP 503" in warning for warning in status["warnings"])
    chat.reply = knowing
    assisted.ok("run")
    status = assisted.status()
    assert status["rounds"][-1]["machine_labels"] == 30 and not any("503" in w for w in status["warnings"])


def test_one_question_that_the_server_refuses_stops_nothing(assisted, chat):
    refused = (TEST[3].question, TEST[3].context)
    chat.reply = lambda *asked: (400, {}) if asked == refused else knowing(*asked)
    assisted.ok("run")
    status = assisted.status()["assistant"]
    assert (status["lost"], status["f1"], status["questions"]) == (1, 100, len(TEST) + 30)


def test_refused_questions_in_a_row_hold_it_up_for_one_run_only(assisted, chat):
    refused = [(e.question, e.context) for e in sorted(TEST, key=question_key)[4:7]]
    chat.reply = lambda *asked: (400, {}) if asked in refused else knowing(*asked)
    assisted.set(assistant={"concurrency": 1}).ok("run")
    assisted.ok("run")
    assert assisted.status()["assistant"]["test_questions"] == len(TEST) - 3


def test_a_new_name_is_auditioned_and_learned_from_anew(assisted, chat):
    assisted.ok("run")
    assisted.set(assistant={"name": "second try"}).ok("run")
    assert assisted.state().curve.latest.spec.assistant == "second try"
    assert {request["model"] for request in chat.requests} == {"large"}
    assert "model-labelled" in assisted.set(assistant=None).ok("export", assisted.folder / "labels.csv")


def test_its_answers_hold_when_passages_are_spaced_anew(assisted, chat):
    assisted.write("test.jsonl", TEST[:-2])
    assisted.set(assistant={"questions": 0}).ok("run")
    spaced = [
        replace(e, context=f"\n {e.context}", answers=(Answer(e.answers[0].text, e.answers[0].start + 2),))
        for e in TEST[:-2]
    ]
    assisted.write("test.jsonl", spaced + TEST[-2:])
    assisted.ok("run")
    assert (assisted.status()["assistant"]["f1"], len(chat.requests)) == (100, len(TEST))


def test_a_question_that_leaves_the_pool_voids_nothing_when_the_test_set_shrinks(assisted):
    assisted.ok("run")
    assisted.ok("promote", "--round", 2)
    leaving = unasked_but_taught(assisted)
    assisted.write("pool.jsonl", [e for e in POOL if e.id != leaving.id])
    assisted.ok("run", "--rounds", 0)
    assisted.ok("forget", TEST[0].id)
    assert not assisted.state().curve.learned_test_data


def test_calls_run_side_by_side(assisted, chat):
    together = threading.Barrier(3)

    def reply(*asked):
        if 1 < len(chat.requests) <= 4:
            together.wait(30)
        return knowing(*asked)

    chat.reply = reply
    assisted.set(assistant={"concurrency": 3}).ok("run")
    assert not together.broken and assisted.status()["assistant"]["lost"] == 0


def test_no_question_is_sent_again_after_a_kill(assisted, chat, monkeypatch):
    save = machine_answers.save

    def dying(db, rows):
        if len(chat.requests) > 8 and rows[0].outcome == "answered":
            raise Crash
        save(db, rows)

    assisted.set(assistant={"cost_per_question": 1})
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(machine_answers, "save", dying)
        assisted.ok("run")
    assisted.ok("run")
    status = assisted.status()["assistant"]
    assert set(chat.asked.values()) == {1} and 1 <= status["lost"] <= 4
    assert status["cost"] == len(TEST) + 30


def unasked_but_taught(project):
    state = project.state()
    taught = state.curve.champion.machine_labels
    asked = {ask.question_id for ask in state.labels.asks}
    with project.open() as campaign, campaign.ledger.read() as db:
        return next(iter(pool.fetch(db, [ref.id for ref in taught if ref.id not in asked]).values()))


def test_forgetting_a_machine_labelled_question_retires_the_models_that_learned_it(assisted):
    assisted.ok("run")
    assisted.ok("promote", "--round", 2)
    question = unasked_but_taught(assisted)
    assisted.ok("forget", question.id)
    assert assisted.state().curve.has_retired_champion
    assisted.ok("run")
    assert (question.question, question.context) not in learned(assisted)


@pytest.mark.parametrize("stays_in_pool", [True, False])
def test_a_machine_labelled_passage_that_becomes_test_data_voids_the_scores(assisted, stays_in_pool):
    assisted.ok("run")
    assisted.ok("promote", "--round", 2)
    state = assisted.state()
    asked = {ask.passage for ask in state.labels.asks}
    passage = next(context for _, context in learned(assisted) if passage_key(context) not in asked)
    assisted.write("test.jsonl", TEST + [e for e in POOL if e.context == passage])
    assisted.write("pool.jsonl", [e for e in POOL if stays_in_pool or e.context != passage])
    assisted.ok("run", "--rounds", 0)
    assert state.curve.champion.id in assisted.state().curve.learned_test_data
    assisted.ok("run")
    assert passage not in {context for _, context in learned(assisted)}


@pytest.mark.parametrize(
    ("section", "words"),
    [
        ({"model": "m", "url": "http://127.0.0.1:1/v1", "api_key": "hush"}, "SPANLOOP_ASSISTANT_KEY"),
        ({"model": "m", "url": "http://ann:hush@127.0.0.1:1/v1"}, "no user"),
        ({"url": "http://127.0.0.1:1/v1"}, "`assistant.model` is required"),
    ],
)
def test_a_faulty_section_is_refused_without_its_secret(unstarted, section, words):
    message = unstarted.set(assistant=section).refused("status")
    assert words in message and "hush" not in message
