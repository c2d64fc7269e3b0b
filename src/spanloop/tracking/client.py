"""A client of the campaign's MLflow, which fails within seconds when that is down."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mlflow import MlflowClient, MlflowException
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import OperationalError

from spanloop.config import Config
from spanloop.core.environment import temporary_variables
from spanloop.core.errors import SpanloopError
from spanloop.core.example import digest
from spanloop.core.reporting import muted_logs
from spanloop.tracking import mlflow_private
from spanloop.tracking.embedded import prepare
from spanloop.tracking.store import Store

ANSWER_SECONDS = 3
SETTINGS = {
    # A request that is sent twice can make two runs. The next catch-up looks first, and is the retry.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
    "MLFLOW_SQLALCHEMYSTORE_POOLCLASS": "NullPool",  # A kept connection would write to a deleted file.
    "MLFLOW_UV_AUTO_DETECT": "false",  # It would copy the current folder's project files into each model.
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}


@contextmanager
def connected(config: Config) -> Iterator[tuple[MlflowClient, str]]:
    """Give a client, and the id of the campaign's experiment, which is made or restored if need be.

    Our settings last only for the block, since the user's program may use MLflow too.
    """
    unset = {name: value for name, value in SETTINGS.items() if name not in os.environ}
    with temporary_variables(unset), muted_logs("mlflow", "alembic"):
        yield _connect(config)


def _connect(config: Config) -> tuple[MlflowClient, str]:
    store = Store.of(config)
    if store.file and store.artifacts:
        prepare(store.file, store.artifacts)
    else:
        _require_answer(store)
    client = MlflowClient(store.uri, store.uri)
    experiment = client.get_experiment_by_name(store.experiment)
    if experiment is None:
        # Without a server to choose, MLflow would put artifacts under the current folder.
        folder = store.artifacts or (config.folder.resolve() / "mlflow.files" if store.is_database else None)
        location = (folder / digest(store.experiment)[:8]).as_uri() if folder else None
        try:
            return client, client.create_experiment(store.experiment, location)
        except MlflowException:  # Another campaign may have been quicker.
            if (experiment := client.get_experiment_by_name(store.experiment)) is None:
                raise
    if experiment.lifecycle_stage != "active":  # A deleted experiment keeps its name taken.
        client.restore_experiment(experiment.experiment_id)
    return client, experiment.experiment_id


def files_at(client: MlflowClient, uri: str) -> Any:
    return mlflow_private.artifact_repository(uri, client.tracking_uri)


def has_file(client: MlflowClient, uri: str, name: str) -> bool:
    return any(file.path == name for file in files_at(client, uri).list_artifacts())


def _require_answer(store: Store) -> None:
    """Raise within seconds if the store is down. MLflow itself would wait for minutes."""
    try:
        if store.is_server:
            mlflow_private.check_health(store.uri, ANSWER_SECONDS)
        elif store.is_database:
            limit = {"connect_timeout": ANSWER_SECONDS}
            create_engine(store.uri, poolclass=NullPool, connect_args=limit).connect().close()
    except (MlflowException, OperationalError):
        raise SpanloopError("it does not answer") from None
