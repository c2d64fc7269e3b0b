import json
import subprocess
import sys
from dataclasses import replace

import pytest
from campaigns import POOL, TEST

from spanloop import read_examples
from spanloop.cli import COMMANDS, main
from spanloop.config import load_config


@pytest.fixture
def folder(unstarted, monkeypatch):
    monkeypatch.chdir(unstarted.folder)
    unstarted.file.unlink()
    return unstarted


def test_init_writes_a_campaign_that_suits_the_data(folder):
    folder.ok("init", "pool.jsonl", "--test", "test.jsonl")
    config = load_config(folder.file)
    assert (config.pool.path, config.test.path, config.labels.source) == (
        ("pool.jsonl",),
        ("test.jsonl",),
        "oracle",
    )
    assert config.stop.min_gain
    assert "exists already" in folder.refused("init", "pool.jsonl")


@pytest.mark.parametrize("name", ["no: #1, [new].csv", "*.csv", "1e3.csv"])
def test_init_on_unlabelled_questions_asks_people_within_a_budget(folder, name):
    folder.write(name.replace("*", "any"), POOL, labelled=False)
    folder.ok("init", name)
    config = load_config(folder.file)
    assert (config.pool.path, config.labels.source, config.stop.max_labels) == ((name,), "queue", len(POOL))
    assert folder.status()["state"] == "ready"


def test_init_picks_a_multilingual_model_for_another_script(folder):
    folder.write(
        "zh.jsonl", [replace(e, context=f"病人在五月{i}日出院。") for i, e in enumerate(POOL)], labelled=False
    )
    folder.ok("init", "zh.jsonl")
    assert "xlm" in load_config(folder.file).model.name


def test_init_writes_nothing_for_faulty_data(folder):
    (folder.folder / "bad.csv").write_text("question,context,answer\nWho?,No one.,Ada\n")
    assert "bad.csv" in folder.refused("init", "bad.csv")
    assert not folder.file.exists()
    assert "spanloop init" in folder.refused("run")


def score(capsys, *arguments):
    capsys.readouterr()
    assert main(["score", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_predict_gives_the_champions_test_score_in_every_format(project, capsys):
    gold = project.folder / "test.jsonl"
    assert "no model yet" in project.refused("predict", gold, project.folder / "out.json")
    project.set(model={"epochs": 8, "learning_rate": 3e-3}).ok("run", "--rounds", 1)
    f1 = project.status()["rounds"][0]["f1"]["test"]
    assert f1 > 0
    for name in ("out.json", "out.jsonl", "out.csv"):
        project.ok("predict", gold, project.folder / name)
        assert score(capsys, gold, project.folder / name)["f1"] == pytest.approx(f1)
    confidences = json.loads((project.folder / "out.confidences.json").read_text())
    rows = [json.loads(line) for line in (project.folder / "out.jsonl").read_text().splitlines()]
    assert {row["id"]: row["confidence"] for row in rows} == confidences
    assert all(0 < confidence <= 1 for confidence in confidences.values())
    assert "another file" in project.refused("predict", gold, gold)
    assert read_examples(gold) == TEST


def test_score_counts_missing_ids_as_wrong_and_ignores_extra_ones(unstarted, capsys):
    gold = unstarted.write("gold.jsonl", [*TEST[:3], replace(TEST[3], answers=())])
    file = unstarted.folder / "predictions.json"
    file.write_text(
        json.dumps({"other": "x"} | {example.id: example.answers[0].text for example in TEST[:2]})
    )
    found = score(capsys, gold, file)
    assert (found["em"], found["f1"], found["missing"], found["extra"]) == (50, 50, 2, 1)
    for text in ("[1]", "{", '{"a": 1}'):
        file.write_text(text)
        assert main(["score", str(gold), str(file)]) == 2


def test_score_takes_a_language(unstarted, capsys):
    gold = unstarted.write("gold.jsonl", TEST[:1])
    file = unstarted.folder / "predictions.json"
    file.write_text(json.dumps({TEST[0].id: f"der {TEST[0].answers[0].text}"}))
    assert [score(capsys, gold, file, *more)["em"] for more in ([], ["--language", "de-AT"])] == [0, 100]
    assert main(["score", str(gold), str(file), "--language", "German"]) == 2


def test_score_equals_the_official_script(real_data, capsys):
    found = score(
        capsys, real_data / "squad-dev.json.gz", real_data / "squad-dev.bert-ensemble.predictions.json.gz"
    )
    assert (round(found["em"], 4), round(found["f1"], 4)) == (86.2062, 92.1956)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"spanloop {command}" in capsys.readouterr().out


def loaded(code, folder):
    script = f"import sys\n{code}\nprint(*sorted({{name.split('.')[0] for name in sys.modules}}))"
    out = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=True
    )
    return set(out.stdout.splitlines()[-1].split())


def test_quick_commands_and_idle_runs_load_no_heavy_library(tracked_project):
    tracked_project.ok("run", "--rounds", 2)
    code = """
import spanloop, spanloop.cli.annotate, spanloop.labels.page.app
from spanloop.cli import main
assert main(["status"]) == main(["check", "pool.jsonl"]) == main(["run"]) == 0
"""
    assert not loaded(code, tracked_project.folder) & {
        "torch",
        "transformers",
        "prefect",
        "mlflow",
        "matplotlib",
    }
