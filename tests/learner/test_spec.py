"""A round's spec is enough to make its model again."""

import shutil
from dataclasses import asdict, fields
from pathlib import Path

import pytest
from tiny import tiny_bert

from spanloop.core.recipe import Recipe
from spanloop.reader.cache import ReaderCache
from spanloop.reader.model import Reader


def lose_the_champion(project):
    """Delete all models. Returns the champion's folder, and the checksums of its files."""
    folder = Path(project.status()["champion"]["path"])
    sums = (folder / "SHA256SUMS").read_text()
    shutil.rmtree(folder.parent)
    return folder, sums


def predict(project):
    return project.call("predict", project.folder / "test.jsonl", project.folder / "out.json")


@pytest.mark.parametrize("retrain", ["restart", "warm"])
def test_a_model_is_rebuilt_bit_for_bit_after_every_default_has_changed(project, monkeypatch, retrain):
    project.set(model={"epochs": None, "retrain": retrain}, augment={"eda": {"operations": ["swap"]}}).ok(
        "run"
    )
    spec = project.state().curve.champion.spec
    assert [name for name, value in asdict(spec).items() if value is None] == ["assistant"]
    assert None not in [*asdict(spec.recipe).values(), *asdict(spec.eda).values()]
    folder, sums = lose_the_champion(project)

    others = tuple(field.default and field.default * 2 for field in fields(Recipe))
    monkeypatch.setattr(Recipe.__init__, "__defaults__", others)
    monkeypatch.setattr("spanloop.core.recipe.DEFAULT_EPOCHS", 3)
    monkeypatch.setattr("spanloop.core.recipe.MIN_STEPS", 5)
    monkeypatch.setattr("spanloop.core.recipe.suited_learning_rate", lambda *checkpoint: 0.5)
    monkeypatch.setattr("spanloop.reader.model.DEFAULT_MAX_LENGTH", 48)
    monkeypatch.setattr("spanloop.augment.variants.recommended", lambda examples: (0.5, 1))
    assert Recipe().batch_size == 16
    assert "training it again" in predict(project.set(seed=7)).out
    assert (folder / "SHA256SUMS").read_text() == sums


def test_a_model_is_not_rebuilt_from_a_folder_that_has_changed(project):
    start = tiny_bert(project.folder / "start")
    project.set(model={"name": "start"}).ok("run", "--rounds", 1)
    lose_the_champion(project)
    (start / "notes.txt").write_text("This changes no model.")
    assert predict(project).code == 0
    lose_the_champion(project)
    tiny_bert(start, answers_questions=True)
    result = predict(project)
    assert (result.code, "have changed since a round started from them" in result.err) == (2, True)
    assert "have changed since round 1" in project.call("run").err
    assert "there is no such folder" in project.set(model={"name": "./models/typo"}).refused("run")


def test_a_model_on_the_hub_is_loaded_at_the_recorded_commit(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    repository, first, second = tmp_path / "models--team--reader", "a" * 40, "b" * 40
    shutil.copytree(tiny_model, repository / "snapshots" / first)
    tiny_bert(repository / "snapshots" / second, answers_questions=True)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(second)

    cache = ReaderCache()
    newest, pinned = cache.start("team/reader", None, 0), cache.start("team/reader", first, 0)
    assert (newest.revision, newest.reader.answers_questions) == (second, True)
    assert (pinned.revision, pinned.reader.answers_questions) == (first, False)


def test_training_a_copy_leaves_the_starting_model_as_it_came(tiny_model):
    with Reader.load(tiny_model, "cpu") as start, start.copy("cpu", None) as copy:
        copy.model.qa_outputs.weight.data.zero_()
        assert start.model.qa_outputs.weight.any()
