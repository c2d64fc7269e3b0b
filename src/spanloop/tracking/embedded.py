"""Make a SQLite store ready: there, whole, and pointing at its own folder."""

import os
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from mlflow import MlflowClient

# Where MLflow keeps absolute paths. It has no call that changes them.
PATH_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


def prepare(file: Path, artifacts: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{file}.lock"):
        if not file.exists() or not file.stat().st_size:
            _create(file)
        _follow_move(file, artifacts)


def _create(file: Path) -> None:
    """MLflow's migrations wait for the disk hundreds of times, and cannot resume. So they run in memory."""
    memory, draft = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared", Path(f"{file}.draft")
    for leftover in (draft, Path(f"{draft}-journal"), Path(f"{file}-journal")):
        leftover.unlink(missing_ok=True)
    with closing(sqlite3.connect(memory, uri=True)) as migrated:
        MlflowClient(f"sqlite:///{memory}&uri=true").search_experiments()
        with closing(sqlite3.connect(draft)) as copy:
            migrated.backup(copy)
    os.replace(draft, file)


def _follow_move(file: Path, artifacts: Path) -> None:
    """Else a moved workspace would lose its models, and a copy would write into the original."""
    here = f"{artifacts.as_uri()}/"
    with closing(sqlite3.connect(file, timeout=20)) as db, db:
        locations = db.execute("SELECT artifact_location FROM experiments").fetchall()
        roots = {f"{location.rpartition('/')[0]}/" for (location,) in locations}
        for old in roots - {here}:
            if old.endswith(f"/{here.split('/')[-2]}/"):
                for table, column in PATH_COLUMNS:
                    db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, here))
