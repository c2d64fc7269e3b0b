"""Make a SQLite store ready: there, whole, and pointing at its own folder."""

import os
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from mlflow import MlflowClient

from spanloop.core.migrating import MIGRATING
from spanloop.tracking.mlflow_private import follow_move


def prepare(file: Path, artifacts: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{file}.lock"):
        if not file.exists() or not file.stat().st_size:
            _create(file)
        follow_move(file, artifacts)


def _create(file: Path) -> None:
    """Make an empty store. MLflow's migrations run in memory, as they are slow on disk and cannot resume."""
    memory, draft = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared", Path(f"{file}.draft")
    for leftover in (draft, Path(f"{draft}-journal"), Path(f"{file}-journal")):
        leftover.unlink(missing_ok=True)
    with MIGRATING, closing(sqlite3.connect(memory, uri=True)) as migrated:
        MlflowClient(f"sqlite:///{memory}&uri=true").search_experiments()
        with closing(sqlite3.connect(draft)) as copy:
            migrated.backup(copy)
    os.replace(draft, file)
