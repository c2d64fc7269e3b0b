import json
import subprocess
import sys

import pytest
from campaigns import TEST

from spanloop import Campaign, InputError, load_model
from spanloop.serving.packaged import PackageCard


def test_a_package_answers_without_torch_and_whatever_comes_with_a_question(packaged):
    script = (
        "import sys, spanloop; model = spanloop.load_model(sys.argv[1]);"
        "print(model.answer('Who?', 'Ada came.').start, {'torch', 'transformers'} & set(sys.modules))"
    )
    said = subprocess.check_output([sys.executable, "-c", script, packaged.folder / "package"], text=True)
    assert said.split()[1] == "set()"
    assert len({file.stat().st_mode for file in (packaged.folder / "package").iterdir()}) == 1
    model = load_model(packaged.folder / "package", threads=2)
    assert model.predict(TEST[:8]) == [model.answer(e.question, e.context) for e in TEST[:8]]


def test_int8_is_left_when_it_costs_too_much_and_fp32_answers_as_the_champion_does(copy, monkeypatch):
    monkeypatch.setattr("spanloop.steps.package.MOST_LOSS", -100)
    assert "in fp32" in copy.ok("package", copy.folder / "package")
    card, status = PackageCard.read(copy.folder / "package"), copy.status()["champion"]
    assert (card.arithmetic, card.refitted, card.f1) == (
        "fp32",
        status["refitted"],
        pytest.approx(status["f1"]),
    )
    ours, theirs = (
        m.predict(TEST) for m in (load_model(copy.folder / "package"), Campaign(copy.file).champion())
    )
    assert [(one.text, one.start) for one in ours] == [(one.text, one.start) for one in theirs]
    assert [one.confidence for one in ours] == pytest.approx([one.confidence for one in theirs], rel=1e-3)


def test_predict_takes_a_package_in_place_of_a_campaign(copy):
    copy.file.unlink()
    copy.ok(
        "predict", copy.folder / "test.jsonl", copy.folder / "out.json", "--model", copy.folder / "package"
    )
    assert len(json.loads((copy.folder / "out.json").read_text())) == len(TEST)


def test_no_other_folder_is_overwritten_or_loaded(copy):
    assert "holds other files" in copy.refused("package", copy.folder)
    assert "holds other files" in copy.refused("package", copy.folder / "workspace")
    with pytest.raises(InputError, match="holds no model"):
        load_model(copy.folder)
    (copy.folder / "package" / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        load_model(copy.folder / "package")
