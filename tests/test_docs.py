"""The docs' Python blocks run as they stand, a page's blocks one after another."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from campaigns import POOL, TEST

from spanloop.augment import has_wordnet
from spanloop.config import DEFAULT_MODEL
from spanloop.data import write_examples

ROOT = Path(__file__).parents[1]
BLOCKS = {
    page.name: blocks
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}
HUB_MODELS = (DEFAULT_MODEL, "distilbert/distilbert-base-cased-distilled-squad")


@pytest.fixture
def readers_folder(tmp_path, tiny_reader, monkeypatch):
    """The files that the pages name. A tiny BERT stands in for each model, in a folder of its name."""
    monkeypatch.chdir(tmp_path)
    write_examples("questions.csv", [replace(example, answers=None) for example in POOL])
    write_examples("train.json", POOL[:5])
    write_examples("dev.json", TEST)
    for name in HUB_MODELS:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).symlink_to(tiny_reader)


def run_page(page, **given):
    for block in BLOCKS[page]:
        exec(compile(block, page, "exec"), given)
    return given


@pytest.mark.parametrize("page", sorted(BLOCKS.keys() - {"python.md"}))
def test_a_pages_blocks_run(page, readers_folder):
    if page == "eda.md" and not has_wordnet():
        pytest.skip("WordNet is not installed")
    assert run_page(page).keys() - {"__builtins__"}


def test_the_python_page_takes_a_campaign_from_a_frame_to_a_model(readers_folder, prefect_server):
    gold = {(example.question, example.context): example.answers[0].text for example in POOL}
    names = run_page("python.md", ask_expert=lambda question, context: gold[question, context])
    assert (names["status"].stop_rule, names["status"].labels_bought) == ("max_labels", 60)
    assert names["some"]["answer"].str.len().min() > 0
    assert names["nightly"]() == "stopped"
