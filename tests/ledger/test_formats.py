"""Campaigns as earlier releases stored them, on invented notes. Never edit a stored one: add the next."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from spanloop.ledger import schema

FORMATS = Path(__file__).parent / "formats"


def test_the_current_format_is_stored():
    assert (FORMATS / schema.REVISION).is_dir()


@pytest.mark.parametrize("stored", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def test_a_stored_campaign_opens_whole(stored, unstarted, monkeypatch):
    monkeypatch.delenv("SPANLOOP_LEDGER", raising=False)
    shutil.copytree(stored, unstarted.folder, dirs_exist_ok=True, copy_function=shutil.copy)
    (unstarted.folder / "workspace").mkdir()
    with closing(sqlite3.connect(unstarted.folder / "workspace" / "ledger.db")) as connection:
        connection.executescript((stored / "ledger.sql").read_text("utf-8"))

    # The files' times have changed, so they are matched against the stored hashes.
    assert "Pool: 2 questions to choose from.\n" in unstarted.ok("run", "--rounds", 0)
    expected, status = json.loads((stored / "status.json").read_text()), unstarted.status()
    status["rounds"] = [{key: row[key] for key in expected["rounds"][0]} for row in status["rounds"]]
    assert {key: status[key] for key in expected} == expected
    assert not unstarted.state().rescored
