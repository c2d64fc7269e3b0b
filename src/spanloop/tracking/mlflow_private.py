"""All that we use of MLflow beyond its documented API. pyproject.toml caps its version for this reason.

Imports stand inside the functions, since MLflow's server reads its settings when it is imported.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from spanloop.core.errors import SpanloopError

ASSISTANT_MODULE = "mlflow.server.assistant"
# Where a store keeps absolute paths. MLflow has no call that changes them.
PATH_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


def artifact_repository(uri: str, tracking_uri: str) -> Any:
    """Open the files at an artifact URI.

    The client's own calls remember a run's folder by the run's id, which a copied workspace shares.
    """
    from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

    return get_artifact_repository(uri, tracking_uri, tracking_uri)


def check_health(uri: str, seconds: float) -> None:
    """Ask a server whether it is up, signed in as MLflow's client would be. Raises MlflowException."""
    from mlflow.utils.credentials import get_default_host_creds
    from mlflow.utils.rest_utils import http_request

    http_request(get_default_host_creds(uri), "/health", "GET", timeout=seconds)


def follow_move(file: Path, artifacts: Path) -> None:
    """Point a SQLite store at its folder of artifacts, after the workspace was moved or copied."""
    here = f"{artifacts.as_uri()}/"
    with closing(sqlite3.connect(file, timeout=20)) as db, db:
        locations = db.execute("SELECT artifact_location FROM experiments").fetchall()
        roots = {f"{location.rpartition('/')[0]}/" for (location,) in locations}
        for old in roots - {here}:
            if old.endswith(f"/{here.split('/')[-2]}/"):
                for table, column in PATH_COLUMNS:
                    db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, here))


def server_app(uri: str, artifacts: Path | None) -> Any:
    """Make the ASGI application of MLflow's UI for a store."""
    # This is how `mlflow server` hands the store to its workers.
    os.environ["_MLFLOW_SERVER_FILE_STORE"] = uri
    if artifacts:
        os.environ["_MLFLOW_SERVER_ARTIFACT_ROOT"] = artifacts.as_uri()
    from mlflow.server.fastapi_app import create_fastapi_app

    return create_fastapi_app()


def remove_assistant(app: Any) -> None:
    """Take the routes of MLflow's assistant out of the application, or raise if they are not all found.

    The assistant has no switch. It sends runs to language models, and runs commands for any local caller.
    """
    from fastapi.routing import iter_route_contexts
    from mlflow.server import app as flask_app

    def is_assistant(route: Any) -> bool:
        modules = (getattr(found.endpoint, "__module__", "") for found in iter_route_contexts([route]))
        return any(module.startswith(ASSISTANT_MODULE) for module in modules)

    others = [route for route in app.router.routes if not is_assistant(route)]
    paths = [found.path or "" for found in iter_route_contexts(others)]
    paths += [rule.rule for rule in flask_app.url_map.iter_rules()]  # It serves what FastAPI's routes do not.
    if len(others) == len(app.router.routes) or any("assistant" in path.lower() for path in paths):
        raise SpanloopError(
            "The UI was not started, because this version of MLflow keeps its assistant where spanloop "
            "cannot shut it off. Install the version of MLflow that spanloop requires."
        )
    app.router.routes[:] = others
