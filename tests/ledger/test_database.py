import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from invented import buy_batch

from spanloop.core.example import Answer
from spanloop.core.label import Entry, current_labels
from spanloop.ledger import Ledger, batches, file_url, labels, schema
from spanloop.ledger.migrations import alembic_config


def test_the_migrations_make_the_schema(unstarted):
    assert ScriptDirectory.from_config(alembic_config()).get_heads() == [schema.REVISION]
    with unstarted.open() as campaign, campaign.ledger.read() as db:
        context = MigrationContext.configure(db.connection, opts={"version_table": "spanloop_version"})
        assert compare_metadata(context, schema.metadata) == []


def test_a_ledger_from_a_newer_release_is_refused_untouched(unstarted):
    with unstarted.set(ledger="sqlite:///newer.db").open():
        file = unstarted.folder / "newer.db"
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE spanloop_version SET version_num = '9999'")
    before = file.read_bytes()
    assert "newer release" in unstarted.refused("run")
    assert "newer release" in unstarted.refused("status")
    assert file.read_bytes() == before


def test_ledgers_can_be_migrated_in_several_threads(tmp_path):
    def start(number):
        with (
            closing(Ledger.open(file_url(tmp_path / f"{number}.db"), "one", True)) as ledger,
            ledger.read() as db,
        ):
            return labels.history(db)

    with ThreadPoolExecutor(6) as threads:
        assert not any(threads.map(start, range(6)))


def test_status_before_the_first_run_writes_nothing(unstarted):
    status = unstarted.status()
    assert (status["state"], status["labels"], status["rounds"]) == ("ready", 0, [])
    assert not (unstarted.folder / "workspace").exists()


def test_campaigns_in_one_ledger_keep_apart(unstarted):
    with unstarted.open() as campaign:
        buy_batch(campaign)
    with unstarted.set(name="other", sampling={"batch": 3}).open() as campaign:
        buy_batch(campaign)
    assert unstarted.status()["labels"] == 3
    assert unstarted.set(name=None).status()["labels"] == 10


@pytest.fixture
def asked(unstarted):
    """A ledger, and a question of it that two people should answer."""
    with unstarted.open() as campaign:
        buy_batch(campaign)
        with campaign.ledger.write() as db:
            question_id = max(ask.question_id for ask in batches.all_asks(db))
            question_id = next(i for i in range(1, question_id) if not labels.history(db, i))
            batches.open_batch(db, 2, [batches.Request(question_id, wanted=2)], batches.TrainingDetails())
        yield campaign.ledger, question_id


def test_corrections_and_withdrawals_are_new_rows(asked):
    ledger, question_id = asked
    with ledger.write() as db:
        assert labels.add(db, Entry(question_id, "Ada", "page", answers=(Answer("a", 0),)))
        first = labels.history(db, question_id)
        assert not labels.add(db, Entry(question_id, "Ada", "file", answers=(Answer("a", 0),)))
        assert labels.add(db, Entry(question_id, "Ada", "page", answers=(Answer("b", 1),)))
        assert batches.all_asks(db)[-1].needs == 1
        labels.retract(db, labels.history(db, question_id)[-1], ask_again=True)
        history = labels.history(db, question_id)
        assert (history[:1], len(history), current_labels(history)) == (first, 3, [])
        assert batches.all_asks(db)[-1].needs == 2


def test_one_submission_sent_many_times_at_once_is_one_label(asked):
    ledger, question_id = asked

    def submit(attempt):
        with ledger.write() as db:
            return labels.add(
                db, Entry(question_id, "Ada", "page", answers=(Answer("a", attempt),), token="once")
            )

    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(submit, range(16))) == 1
