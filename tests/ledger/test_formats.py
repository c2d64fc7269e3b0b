"""Campaigns as earlier releases ran them (see store_campaign.py). Never edit a stored one: add the next."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from safetensors.torch import load_file

from spanloop import read_examples
from spanloop.campaign.next_step import champion_is_stale
from spanloop.core.words import words
from spanloop.ledger import schema

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(params=sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def stored(request, unstarted, monkeypatch):
    monkeypatch.delenv("SPANLOOP_LEDGER", raising=False)
    folder = unstarted.folder
    shutil.copytree(request.param, folder, dirs_exist_ok=True, copy_function=shutil.copy)
    shutil.copytree(folder / "models", folder / "workspace" / "models")
    with closing(sqlite3.connect(folder / "workspace" / "ledger.db")) as connection:
        connection.executescript((folder / "ledger.sql").read_text("utf-8"))
    return unstarted


def read_json(project, name):
    return json.loads((project.folder / name).read_text())


def assert_holds(found, expected):
    """A later release may add keys, and must keep every value, though not the wording of a sentence."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            if key not in ("promotion", "sentence"):
                assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == pytest.approx(expected)


def test_the_current_format_is_stored():
    assert (FORMATS / schema.REVISION).is_dir()


def test_a_stored_campaign_opens_whole(stored):
    # The files' times have changed, so they are matched against the stored hashes.
    assert "Pool: 30 questions to choose from.\n" in stored.ok("run", "--rounds", 0)
    assert_holds(stored.status(), read_json(stored, "status.json"))


def test_its_saved_champion_gives_the_same_answers(stored):
    assert "training it again" not in stored.ok(
        "predict", stored.folder / "pool.jsonl", stored.folder / "now.json"
    )
    now, then = (read_json(stored, name) for name in ("now.json", "answers.json"))
    assert {name: words(text) for name, text in now.items()} == {
        name: words(text) for name, text in then.items()
    }
    confidences = read_json(stored, "answers.confidences.json")
    assert read_json(stored, "now.confidences.json") == pytest.approx(confidences, rel=1e-3)


def test_its_champion_is_trained_again_to_the_same_weights(stored, monkeypatch):
    monkeypatch.setattr("spanloop.reader.model.half_precision", lambda device: None)  # As it was trained.
    champion = Path(stored.status()["champion"]["path"])
    start, saved = (
        load_file(stored.folder / "start/model.safetensors"),
        load_file(champion / "model.safetensors"),
    )
    limits = json.loads((champion / "config.json").read_text())["spanloop"]
    shutil.rmtree(champion)

    assert "training it again" in stored.ok(
        "predict", stored.folder / "pool.jsonl", stored.folder / "now.json"
    )
    rebuilt = load_file(champion / "model.safetensors")
    moved = sum((saved[name] - start[name]).abs().sum() for name in saved)
    assert sum((saved[name] - rebuilt[name]).abs().sum() for name in saved) < moved / 50
    assert json.loads((champion / "config.json").read_text())["spanloop"].items() >= limits.items()


def test_it_goes_on_along_the_same_curve(stored, prefect_server):
    before = read_json(stored, "status.json")
    sheet = stored.folder / "sheet.csv"
    for annotator in ("first", "second"):
        stored.ok("export", stored.folder / f"{annotator}.csv", "--pending")
        ids = [example.id for example in read_examples(stored.folder / f"{annotator}.csv")]
        sheet.write_text("id,answer\n" + "".join(f"{name},[no answer]\n" for name in ids))
        stored.ok("import", sheet, "--annotator", annotator)
    stored.ok("run")
    status = stored.status()
    assert [(row["round"], row["labels"]) for row in status["rounds"]] == [(0, 0), (1, 10), (2, 20), (3, 30)]
    assert_holds(status["rounds"][:-1], before["rounds"])
    assert status["labels_bought"] == before["labels_bought"] + 12


@pytest.mark.parametrize("stored", [FORMATS / "0001"], indirect=True)
def test_answers_in_another_script_are_scored_anew(stored):
    with closing(sqlite3.connect(stored.folder / "workspace" / "ledger.db")) as connection, connection:
        for round_id, identity, given in connection.execute(
            "SELECT round_id, identity, predictions FROM evaluations"
        ).fetchall():
            russian = json.dumps({key: ["мост", 0.5] for key in json.loads(given)})
            connection.execute(
                "UPDATE evaluations SET predictions = ? WHERE round_id = ? AND identity = ?",
                (russian, round_id, identity),
            )
    state = stored.state()
    assert {point.f1 for point in state.curve.points} == {0}
    assert champion_is_stale(state.curve)


@pytest.mark.parametrize("stored", [FORMATS / "0001", FORMATS / "0002"], indirect=True)
def test_a_stored_campaign_keeps_its_model_and_recipe_until_its_file_names_others(stored):
    settings = yaml.safe_load(stored.file.read_text())
    stored.file.write_text(yaml.safe_dump(settings | {"model": {}}))
    config = stored.state().config
    kept = (config.model.name, config.training.adaptive, config.champion.refit)
    assert kept == ("deepset/tinyroberta-squad2", False, False)
    assert stored.state().curve.settings == {"name": "deepset/tinyroberta-squad2", "retrain": "restart"}
    stored.file.write_text(yaml.safe_dump(settings | {"model": {"name": "start", "recipe": "adaptive"}}))
    assert stored.state().config.training.adaptive
