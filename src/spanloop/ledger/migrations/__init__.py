"""Bring a ledger to this release's format, with Alembic."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import Engine, text

from spanloop.core.errors import InputError
from spanloop.core.example import short_hash
from spanloop.core.migrating import MIGRATING


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(engine: Engine, revision: str | None) -> None:
    """All or nothing, and one thread of one process at a time."""
    config = alembic_config()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if revision is not None and revision not in known:
        raise InputError(f"The ledger was written by a newer release (format {revision}). Upgrade spanloop.")
    with MIGRATING, engine.begin() as connection:
        if engine.name == "sqlite":
            # With a write-ahead log, readers never wait. SQLite fails this change if two try it at once.
            with FileLock(f"{engine.url.database}.lock"):
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": short_hash("migrate")})
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
