import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from campaigns import TEST
from invented import open_next_batch
from mirrors import Mirror, add_models, mirrored
from mlflow import MlflowClient
from sequences.steps import label

from spanloop import Campaign
from spanloop.campaign.decision import decide
from spanloop.core.example import Answer
from spanloop.core.label import Entry
from spanloop.ledger import facts, labels
from spanloop.ledger.facts import Facts
from spanloop.steps.prepare import take_in
from spanloop.tracking import metrics
from spanloop.tracking.colours import colour_tags
from spanloop.tracking.runs import RETIRED


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_the_charts_show_the_ledger_by_labels(copy):
    mirror = Mirror(copy)
    mirror.assert_matches(copy)
    (_, first), (_, second), (_, third) = mirror.series("f1/test")
    assert second == third
    assert mirror.series("cost/total") == [(10, 5), (20, 10), (30, 15)]
    assert mirror.series("roi/f1_per_100_labels") == [(20, pytest.approx(10 * (second - first))), (30, 0)]
    assert mirror.series("roi/cost_per_f1_point")[1] == (30, pytest.approx(10 / (third - first)))
    assert decide(copy.state()).sentence in mirror.parent.data.tags["mlflow.note.content"]
    assert mirror.files() == {"learning_curve.png", "f1_by_cost.png", "report.html"}


def test_a_copy_goes_on_and_leaves_the_original_alone(copy, three_rounds):
    before, parent = snapshot(three_rounds.folder), Mirror(copy).parent.info.run_id
    mirror = mirrored(add_models(copy, 60, 65, 70))
    mirror.assert_matches(copy)
    assert mirror.parent.info.run_id == parent
    assert snapshot(three_rounds.folder) == before
    assert mirror.champion.source.startswith(copy.folder.as_uri())
    assert mirror.series(metrics.FORECAST)[-1][0] == mirror.series("roi/saturation_probability")[-1][0] == 60


def test_a_replay_writes_nothing(copy):
    mirrored(copy)
    with copy.open() as campaign, campaign.ledger.write() as db:
        facts.update(db, Facts(tracking=None))
    before = snapshot(copy.folder / "workspace")
    mirrored(copy)
    after = snapshot(copy.folder / "workspace")
    assert {path.name for path in after if after[path] != before.get(path)} <= {
        *("ledger.db", "ledger.db-wal", "ledger.db-shm", "mlflow.db.lock")
    }


def test_an_idle_catch_up_loads_nothing_heavy(copy):
    mirrored(copy)
    script = f"""
import sys
from spanloop.campaign import OpenCampaign, open_campaign
from spanloop.tracking import catch_up
with open_campaign({str(copy.file)!r}) as campaign:
    catch_up(campaign)
assert not {{"mlflow", "torch", "matplotlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_corrected_test_label_replaces_the_curve(copy):
    before = Mirror(copy).series("f1/test")
    copy.write("test.jsonl", [replace(e, answers=(Answer(e.context[:1], 0),)) for e in TEST[:9]] + TEST[9:])
    with copy.open() as campaign:
        take_in(campaign)
    mirror = mirrored(copy)
    mirror.assert_matches(copy)
    assert mirror.series("f1/test") != before
    assert len(mirror.versions()) == 1


def test_a_new_strategy_does_not_relabel_the_rounds_before_it(copy):
    assert mirrored(copy.set(sampling={"strategy": "entropy"})).parent.data.tags["strategy"] == "random"


def test_another_model_starts_another_run(copy):
    mirror = mirrored(add_models(copy.set(model={"epochs": 3}), 70))
    old, new = [run for run in mirror.runs() if run.info.run_name == "notes"]
    assert (old.data.tags["mlflow.note.content"], len(mirror.series("f1/test", old))) == (RETIRED, 3)
    assert (new.data.params["model.epochs"], len(mirror.series("f1/test", new))) == ("3.0", 1)


@pytest.mark.parametrize("what", ["run", "experiment", "model", "database", "files"])
def test_what_was_deleted_comes_back(copy, what):
    mirror, workspace = mirrored(copy), copy.folder / "workspace"
    {
        "run": lambda: mirror.client.delete_run(mirror.parent.info.run_id),
        "experiment": lambda: mirror.client.delete_experiment(mirror.experiment),
        "model": lambda: mirror.client.delete_registered_model("notes"),
        "database": (workspace / "mlflow.db").unlink,
        "files": lambda: shutil.rmtree(workspace / "mlflow.files"),
    }[what]()
    mirrored(copy).assert_matches(copy)
    assert len(list(workspace.glob("mlflow.files/**/model.safetensors"))) == 1


def test_a_death_after_each_write_leaves_no_duplicate(copy, monkeypatch):
    """Every write goes through and then ends the call, until a call has nothing left to write."""
    add_models(copy, 70)
    deaths, seen = [], set()

    def dying(name):
        write = getattr(MlflowClient, name)

        def method(client, *arguments, **options):
            result = write(client, *arguments, **options)
            if (name, arguments[:1]) not in seen:
                seen.add((name, arguments[:1]))
                raise KeyboardInterrupt(name)
            return result

        return method

    writes = {
        "create_run",
        "set_terminated",
        "log_batch",
        "create_model_version",
        "set_registered_model_alias",
    }
    for name in writes:
        monkeypatch.setattr(MlflowClient, name, dying(name))
    while True:
        try:
            mirror = mirrored(copy)
            break
        except KeyboardInterrupt as death:
            deaths += death.args
    assert set(deaths) == writes
    mirror.assert_matches(copy)


def test_no_gain_has_no_price(unstarted):
    state = add_models(unstarted.set(labels={"cost_per_label": 1}), 50, 50, 40).state()
    names = {name for name, _ in metrics.measured(state, state.curve.points)}
    assert "roi/f1_per_100_labels" in names and "roi/cost_per_f1_point" not in names


def test_agreement_and_pace_are_those_of_each_round(unstarted):
    state = add_models(unstarted.set(labels={"cost_per_hour": 36}), 30).state()
    with unstarted.open() as campaign, campaign.ledger.write() as db:
        same, other = state.labels.history[:2]
        labels.add(db, Entry(same.question_id, "bo", "page", answers=same.answers, seconds=30))
        labels.add(db, Entry(other.question_id, "bo", "page", seconds=30))
    state = add_models(unstarted, 40).state()
    series = metrics.measured(state, state.curve.points)
    first, second = (point.labels for point in state.curve.points)
    assert ("agreement/f1", first) not in series
    assert series["agreement/f1", second] == unstarted.status()["agreement"]["f1"] == 50
    assert series["cost/seconds_per_label", second] == 30  # The assumed times do not count.


def test_a_colour_that_the_user_chose_stays_and_another_campaign_gets_its_own(copy):
    mirror = Mirror(copy)
    first, chosen = mirror.parent.data.tags["mlflow.runColor"], "#123456"
    assert colour_tags(mirror.client, mirror.experiment, {})["mlflow.runColor"] != first
    assert mirrored(add_models(copy, 55)).parent.data.tags["mlflow.runColor"] == first
    mirror.client.set_tag(mirror.parent.info.run_id, "mlflow.runColor", chosen)
    assert mirrored(add_models(copy, 60)).parent.data.tags["mlflow.runColor"] == chosen


def test_the_description_follows_an_open_batch(copy):
    copy.set(labels={"source": "queue"}).ok("run", "--rounds", 0)
    with copy.open() as campaign:
        open_next_batch(campaign)
    for done in (0, 3):
        label(copy, "ann", Campaign(copy.file).pending()[:done])
        assert f"{done} of 10 questions" in mirrored(copy).parent.data.tags["mlflow.note.content"]
