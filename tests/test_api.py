"""A campaign driven from Python."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from campaigns import POOL, TEST
from prefect import get_client
from prefect.client.schemas.sorting import ArtifactSort

import spanloop
from spanloop import Answer, Campaign, InputError
from spanloop.config import load_config
from spanloop.core.evaluation import question_scores
from spanloop.ledger.lock import campaign_lock

GOLD = {example.id: example.answers[0].text for example in POOL}


def frame(examples, answers=True):
    rows = pd.DataFrame([{"id": e.id, "question": e.question, "context": e.context} for e in examples])
    return rows.assign(answer=[e.answers[0].text for e in examples]) if answers else rows


class Notes(spanloop.Reporter):
    def __init__(self):
        self.lines = []

    def say(self, text):
        self.lines.append(text)

    warn = say


@pytest.fixture
def waiting(project):
    campaign = Campaign(project.set(labels={"source": "queue"}).file)
    assert campaign.run().state == "waiting_for_labels"
    return campaign


def test_from_a_frame_through_peoples_answers_to_a_model(tmp_path, tiny_model, prefect_server, capfd):
    capfd.readouterr()
    campaign = Campaign.create(
        tmp_path / "clinic notes",
        pool=frame(POOL, answers=False),
        test=TEST,
        model={"name": tiny_model, "epochs": 8, "learning_rate": 3e-3},
        sampling={"batch": np.int64(10)},
        stop={"max_labels": 20},
    )
    assert campaign.pending() == []
    while campaign.run().state == "waiting_for_labels":
        submitted = campaign.submit({q.id: GOLD[q.id] for q in campaign.pending()}, annotator="ann")
        assert (submitted.new, campaign.pending()) == (10, [])
    status = Campaign(tmp_path / "clinic notes").status()
    assert (status.name, status.stop_rule, status.labels) == ("clinic-notes", "max_labels", 20)
    assert [row.labels for row in status.rounds] == [10, 20]

    model = campaign.champion()
    answers = model.predict(frame(TEST))
    f1 = question_scores(TEST, [answer.text for answer in answers])[:, 1].mean()
    assert 0 < f1 == pytest.approx(status.rounds[model.round - 1].f1["test"])
    one = model.answer(TEST[3].question, TEST[3].context)
    assert (one.text, one.confidence) == (answers[3].text, pytest.approx(answers[3].confidence, rel=1e-3))
    assert TEST[3].context[one.start :].startswith(one.text)
    assert model.predict([]) == []
    assert capfd.readouterr() == ("", "")


def test_a_reporter_gets_the_lines_and_the_status_has_the_keys_of_the_command(project):
    notes = Notes()
    status = Campaign(project.file, reporter=notes).run(rounds=1)
    assert [line.split()[0] for line in notes.lines] == ["Pool:", "Model:", "Round"]
    printed = project.status()
    assert json.loads(json.dumps(status.to_dict())) == printed
    assert all(hasattr(status, key) for key in printed)


def test_paths_given_to_create_are_from_the_current_folder(unstarted, monkeypatch):
    monkeypatch.chdir(unstarted.folder)
    campaign = Campaign.create(
        "deep/down", "pool.jsonl", unseen={"other": {"path": ["test.jsonl"], "limit": 5}}
    )
    settings = yaml.safe_load(campaign.file.read_text())
    assert (settings["pool"], settings["labels"]) == ("../../pool.jsonl", {"source": "oracle"})
    monkeypatch.chdir("deep")
    assert campaign.run(rounds=0).pool == len(POOL)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"pool": frame(POOL, answers=False)}, "needs a budget"),
        ({"pool": POOL, "stop": {"max_lables": 5}}, "Did you mean `stop.max_labels`"),
        ({"pool": POOL, "test": frame(TEST).assign(answer="not there")}, "The DataFrame, row 1"),
        ({"pool": POOL, "seed": object()}, "Settings must be"),
        ({"pool": "no-such.csv"}, "no such file"),
        ({"pool": None}, "`pool` is required"),
        ({"pool": POOL, "test": "no-such.json"}, "no such file"),
        ({"pool": POOL, "test": frame(TEST, answers=False)}, "unlabelled"),
        ({"pool": POOL, "sampling": {"strategy": "entrpy"}}, "Did you mean 'entropy'"),
        ({"pool": frame(POOL, answers=False), "labels": {"source": "oracle"}}, "The pool has no answers"),
        ({"pool": POOL, "reporter": print}, "must be a `spanloop.Reporter`"),
    ],
)
def test_a_campaign_that_is_refused_leaves_nothing_behind(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        Campaign.create(tmp_path / "new" / "deep", **settings)
    assert not (tmp_path / "new").exists()


def test_create_takes_the_words_and_paths_of_a_campaign_file(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Campaign.create("~/new", POOL, tracking="off", stop={"saturation": "off"}, augment={"eda": "on"})
    config = load_config(Campaign("~/new").file)
    assert (config.file.parent, config.tracking, config.stop.saturation) == (tmp_path / "new", None, None)
    assert config.augment.eda.operations


def test_create_writes_over_nothing(unstarted):
    before = (unstarted.folder / "pool.jsonl").read_bytes()
    with pytest.raises(InputError, match=r"spanloop\.yaml exists already"):
        Campaign.create(unstarted.folder, TEST)
    unstarted.file.unlink()
    with pytest.raises(InputError, match=r"pool\.jsonl exists already"):
        Campaign.create(unstarted.folder, TEST)
    assert (unstarted.folder / "pool.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    "bad", ["words that are not there", "", float("nan"), pd.NA, True, ["a"], Answer("", 0)]
)
def test_one_faulty_answer_stores_none(waiting, bad):
    first, second = waiting.pending()[:2]
    with pytest.raises(InputError, match=f"Nothing was stored.*\n.*{second.id}"):
        waiting.submit({first.id: None, second.id: bad}, "ann")
    assert waiting.status().labels == 0


def test_an_answer_is_not_moved_or_dropped_without_a_word(waiting):
    question = waiting.pending()[0]
    first, last = question.context.split()[0], question.context.split()[-1]
    with pytest.raises(InputError, match="answers it differently"):
        waiting.submit(pd.Series([first, last], index=[question.id] * 2), "ann")
    with pytest.raises(InputError, match="does not stand at its start"):
        waiting.submit({question.id: Answer(first, 9999)}, "ann")
    assert waiting.status().labels == 0


def test_answers_can_be_repeated_and_corrected_and_are_paid_once(waiting, project):
    question = waiting.pending()[0]
    with pytest.raises(InputError, match="has not asked"):
        waiting.submit({"other": None}, "ann")
    last_word = Answer(question.context.split()[-1], question.context.rindex(" ") + 1)
    results = [waiting.submit({question.id: answer}, "ann") for answer in (None, None, last_word, None)]
    assert [(one.new, one.corrected, one.unchanged) for one in results] == [
        (1, 0, 0),
        (0, 0, 1),
        (0, 1, 0),
        (0, 1, 0),
    ]
    assert [label.answers for label in project.state().labels.history] == [(), (last_word,), ()]
    assert waiting.status().labels_bought == 1


def test_a_question_for_two_people_is_pending_for_the_second_only(project):
    campaign = Campaign(project.set(labels={"source": "queue", "overlap": 1}).file)
    campaign.run()
    campaign.submit({question.id: None for question in campaign.pending()}, "Ann")
    assert campaign.pending("ann") == []
    assert campaign.pending("bo") == campaign.pending() != []


def test_mistakes_raise(project):
    campaign = Campaign(project.file)
    for call in (campaign.champion, lambda: campaign.run(-1), lambda: campaign.submit({}, "ann")):
        with pytest.raises(InputError):
            call()
    for call in (lambda: Campaign(None), lambda: campaign.status(target_f1="90")):
        with pytest.raises(InputError):
            call()
    project.set(model={"max_length": 4096})
    with pytest.raises(InputError, match="at most 512"):  # From inside the flow.
        campaign.run()
    with get_client(sync_client=True) as client:
        artifacts = client.read_artifacts(sort=ArtifactSort.CREATED_DESC)
    verdict = next(artifact.data for artifact in artifacts if artifact.key)
    assert "failed" in verdict and "512" not in verdict  # A fault's text may quote the data.
    project.write("test.jsonl", [replace(TEST[0], answers=None)])
    with pytest.raises(InputError, match="unlabelled"):
        campaign.run()


def test_a_run_beside_another_raises_busy(project):
    with project.open() as other, campaign_lock(other.ledger), ThreadPoolExecutor(1) as thread:
        assert isinstance(thread.submit(Campaign(project.file).run).exception(), spanloop.Busy)
