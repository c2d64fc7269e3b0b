"""Whole campaigns through the command line, Prefect and a tiny BERT."""

import shutil
from dataclasses import replace
from string import ascii_letters

import pytest
from campaigns import POOL, TEST

from spanloop.campaign import checkpoints
from spanloop.core.example import Answer
from spanloop.core.label import Entry
from spanloop.demo.sample import clinic_notes, referral_letters
from spanloop.ledger import labels, pool


def asked(project):
    with project.open() as campaign, campaign.ledger.read() as db:
        return list(pool.fetch(db, [ask.question_id for ask in campaign.state().labels.asks]).values())


def trained_on(project):
    from spanloop.steps.models import training_examples

    with project.open() as campaign:
        return training_examples(campaign, campaign.state().curve.latest)


def curve(project):
    return [(row["round"], row["labels"]) for row in project.status()["rounds"]]


def test_a_campaign_runs_to_its_limit_and_goes_on_when_that_is_raised(project):
    project.write("letters.jsonl", referral_letters(3, seed=0))
    project.set(unseen={"letters": "letters.jsonl"}, labels={"cost_per_label": 0.3}, stop={"max_labels": 15})
    result = project.call("run")
    assert (result.code, result.err) == (0, "")
    assert [line[:8] for line in result.out.splitlines() if line.startswith("Round")] == [
        "Round 1:",
        "Round 2:",
    ]
    assert "max_labels (15) is reached" in result.out
    assert "raise stop.max_labels" in result.out
    status = project.status()
    assert (status["state"], status["labels"], status["pending"], status["cost"]) == ("stopped", 15, 0, 4.5)
    assert curve(project) == [(1, 10), (2, 15)]
    assert status["rounds"][0]["f1"].keys() == status["rounds"][0]["em"].keys() == {"test", "letters"}

    assert project.set(stop={"max_labels": 40}).status()["state"] == "ready"
    project.ok("run", "--rounds", 1)
    assert curve(project) == [(1, 10), (2, 15), (3, 25)]
    assert project.status()["state"] == "ready"
    assert len({question.id for question in asked(project)}) == 25
    assert len(list(checkpoints.root(project.state().config).iterdir())) <= 2


@pytest.mark.parametrize("retrain", ["restart", "warm"])
def test_round_by_round_and_without_its_models_a_campaign_gives_what_one_run_gives(project, retrain):
    project.set(model={"retrain": retrain}, sampling={"strategy": "entropy"}, stop={"max_labels": 30})
    project.ok("run")
    whole = asked(project), [row["scores"] for row in project.status()["rounds"]]
    assert [round_.parent_id is not None for round_ in project.state().curve.rounds] == [
        False,
        *[retrain == "warm"] * 2,
    ]

    project.set(name="again").ok("run", "--rounds", 2)
    shutil.rmtree(checkpoints.root(project.state().config))
    assert "training it again" in project.ok("run")
    assert (asked(project), [row["scores"] for row in project.status()["rounds"]]) == whole


def test_a_checkpoint_that_answers_is_round_zero_and_chooses_the_first_batch(project, tiny_reader):
    project.set(model={"name": str(tiny_reader)}, sampling={"strategy": "entropy"}).ok("run", "--rounds", 1)
    assert curve(project) == [(0, 0), (1, 10)]
    assert project.state().labels.batches[0].details.strategy == "entropy"


def test_the_default_draws_at_random_and_claims_no_ranking(project, tiny_reader):
    project.set(model={"name": str(tiny_reader)}, sampling={"strategy": "default"}).ok("run", "--rounds", 1)
    assert project.state().labels.batches[0].details.strategy == "random"
    with project.open() as campaign, campaign.ledger.read() as db:
        assert db.connection.exec_driver_sql("select count(*), count(score) from asks").one() == (10, 0)


@pytest.mark.parametrize(("strategy", "recorded"), [("context", "context"), ("entropy", "random")])
def test_a_batch_without_a_model_is_recorded_under_the_strategy_that_chose_it(project, strategy, recorded):
    project.set(sampling={"strategy": strategy}).ok("run", "--rounds", 1)
    assert project.state().labels.batches[0].details.strategy == recorded


def test_a_run_reads_the_starting_model_once_and_no_model_that_it_has_trained(project, monkeypatch):
    from spanloop.reader.model import Reader

    loaded, load = [], Reader.load
    monkeypatch.setattr(
        Reader, "load", lambda name, *more, **named: loaded.append(name) or load(name, *more, **named)
    )
    project.set(sampling={"strategy": "entropy"}, stop={"max_labels": 30}).ok("run")
    assert (len(curve(project)), loaded) == (3, [project.settings["model"]["name"]])


def test_without_a_test_set_one_is_bought_first_and_its_contexts_leave_the_pool(project):
    project.set(test=None, labels={"cost_per_label": 1}, holdout={"size": 20}, stop={"max_labels": 40})
    assert "The test set is labelled first: 20 questions (20 USD)" in project.ok("run")
    status, questions = project.status(), asked(project)
    assert (status["labels"], status["test_labels"], status["cost_items"]["test"]) == (40, 20, 20)
    assert curve(project) == [(1, 10), (2, 20)]
    test_contexts = {question.context for question in questions[:20]}
    assert len(test_contexts) == 8  # A fifth of 40.
    assert not test_contexts & {question.context for question in questions[20:]}
    assert status["pool"] == sum(example.context not in test_contexts for example in POOL) - 20


def test_another_model_starts_a_new_curve_on_the_same_labels(project):
    project.ok("run")
    project.set(model={"learning_rate": 1e-3}).ok("run")
    assert curve(project) == [(3, 20)]
    assert project.status()["labels"] == 20
    project.set(model={"learning_rate": None}).ok("run")
    assert curve(project) == [(1, 10), (2, 20)]


def test_labels_on_the_contexts_of_a_new_test_set_are_no_longer_trained_on(project):
    project.ok("run")
    context = asked(project)[0].context
    project.write("test.jsonl", [*TEST, replace(next(e for e in POOL if e.context == context), id="moved")])
    project.ok("run")
    examples = trained_on(project)
    assert context not in {example.context for example in examples}
    assert curve(project) == [(3, len(examples))]
    assert project.status()["labels"] == 20


def test_a_corrected_test_file_rescores_the_whole_curve_without_training(project):
    project.ok("run")
    before = project.status()["rounds"]
    project.write("test.jsonl", [replace(e, answers=(Answer(e.context, 0),)) for e in reversed(TEST)])
    assert "Round" not in project.ok("run")
    after = project.status()["rounds"]
    assert [row["round"] for row in after] == [1, 2]
    assert all(old["f1"] != new["f1"] for old, new in zip(before, after, strict=True))
    assert not project.state().curve.rescored


def test_a_corrected_training_label_redoes_the_round_from_the_start(project):
    project.set(model={"retrain": "warm"}).ok("run")
    with project.open() as campaign, campaign.ledger.write() as db:
        labels.add(db, Entry(campaign.state().labels.asks[0].question_id, "Ada", "review"))
    project.ok("run")
    assert curve(project) == [(1, 10), (3, 20)]
    assert project.state().curve.latest.parent_id is None
    assert [example.id for example in trained_on(project) if not example.answers] == [asked(project)[0].id]


def test_existing_labels_are_free_and_are_trained_on_first(project):
    project.write("owned.jsonl", [*POOL[:7], *clinic_notes(1, seed=5)[:2]])
    project.set(labels={"existing": "owned.jsonl", "cost_per_label": 1}, stop={"max_labels": 10}).ok("run")
    assert curve(project) == [(1, 9), (2, 19)]
    assert project.status()["cost"] == 10


def test_caps_that_leave_nothing_to_ask_stop_the_campaign_until_they_are_raised(project):
    project.set(sampling={"per_context": 2, "max_contexts": 3}).ok("run")
    status = project.status()
    assert (status["labels"], status["stop_rule"]) == (6, "pool")
    assert "per_context" in status["reason"]
    assert project.set(sampling={"per_context": 3}).status()["state"] == "ready"


def test_eda_variants_are_trained_on_but_never_stored(project):
    project.set(augment={"eda": {"operations": ["swap"], "n_aug": 2}}).ok("run", "--rounds", 1)
    state = project.state()
    assert state.curve.latest.training.variants == 20
    assert len(state.labels.history) == project.status()["labels"] == 10
    assert not [file for file in project.folder.rglob("*") if file.is_file() and b"#eda" in file.read_bytes()]


def test_eda_says_when_it_can_edit_nothing(project):
    greek = str.maketrans(ascii_letters, 2 * "αβγδεζηθικλμνξοπρστυφχψωάέ")
    examples = []
    for one in POOL:
        answers = tuple(replace(answer, text=answer.text.translate(greek)) for answer in one.answers)
        question, context = one.question.translate(greek), one.context.translate(greek)
        examples.append(replace(one, question=question, context=context, answers=answers))
    project.write("pool.jsonl", examples)
    result = project.set(augment={"eda": {"operations": ["swap"]}}).call("run", "--rounds", 1)
    assert result.code == 0
    assert "EDA made 0 variants of 10 labels" in result.err


def test_people_are_waited_for_until_the_deadline_and_late_answers_count(project):
    project.write("pool.jsonl", POOL, labelled=False)
    project.set(labels={"source": "queue", "min_done": 0.5}, stop={"max_labels": 10})
    assert "Waiting for labels: 0 of 10" in project.ok("run")

    def answer(asks):
        with project.open() as campaign, campaign.ledger.write() as db:
            for question_id, question in pool.fetch(db, [ask.question_id for ask in asks]).items():
                labels.add(db, Entry(question_id, "Ada", "page", answers=(Answer(question.context[:4], 0),)))

    asks = project.state().labels.asks
    answer(asks[:4])
    assert project.set(labels={"deadline": "0s"}).status()["state"] == "waiting_for_labels"
    answer(asks[4:6])
    assert project.set(labels={"deadline": "2d"}).status()["state"] == "waiting_for_labels"
    project.set(labels={"deadline": "0s"}).ok("run")
    status = project.status()
    assert (status["state"], status["pending"], curve(project)) == ("stopped", 4, [(1, 6)])
    answer(asks[6:])
    project.ok("run")
    assert curve(project) == [(1, 6), (2, 10)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": {"device": "cuda:7"}}, "no such device"),
        ({"model": {"name": "."}}, "Cannot load the model"),
        ({"model": {"max_length": 4096}}, "at most 512"),
        ({"sampling": {"strategy": "entrophy"}}, "entropy"),
    ],
)
def test_a_round_that_could_not_run_fails_before_any_label_is_bought(project, settings, message):
    assert message in project.set(**settings).refused("run")
    assert not project.state().labels.asks


def test_after_training_diverges_a_lower_rate_goes_on_with_the_same_labels(project):
    result = project.set(model={"learning_rate": 1e30}, stop={"max_labels": 10}).call("run")
    assert result.code == 1
    assert result.err.startswith("spanloop: Training diverged")
    assert len(result.err.splitlines()) == 1
    project.set(model={"learning_rate": None}).ok("run")
    assert curve(project) == [(1, 10)]
