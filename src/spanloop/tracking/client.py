"""A client of the campaign's MLflow, which fails within seconds when that is down."""

from mlflow import MlflowClient, MlflowException
from mlflow.store.artifact.artifact_repo import ArtifactRepository
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.utils.credentials import get_default_host_creds
from mlflow.utils.rest_utils import http_request
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import OperationalError

from spanloop.config import Config
from spanloop.environment import set_defaults
from spanloop.errors import SpanloopError
from spanloop.example import digest
from spanloop.tracking.embedded import prepare
from spanloop.tracking.store import Store

ANSWER_SECONDS = 3
SETTINGS = {
    # A request that is sent twice can make two runs. The next catch-up looks first, and is the retry.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
    "MLFLOW_SQLALCHEMYSTORE_POOLCLASS": "NullPool",  # A kept connection would write to a deleted file.
    "MLFLOW_UV_AUTO_DETECT": "false",  # It would copy the current folder's project files into each model.
}


def connect(config: Config) -> tuple[MlflowClient, str]:
    """The client, and the id of the campaign's experiment, which is made or restored if need be."""
    set_defaults(SETTINGS)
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


def files_at(client: MlflowClient, uri: str) -> ArtifactRepository:
    """The client's own calls remember a run's folder by the run's id, which a copied workspace shares."""
    return get_artifact_repository(uri, client.tracking_uri, client.tracking_uri)


def has_file(client: MlflowClient, uri: str, name: str) -> bool:
    return any(file.path == name for file in files_at(client, uri).list_artifacts())


def _require_answer(store: Store) -> None:
    """MLflow itself would wait for minutes."""
    try:
        if store.is_server:
            http_request(get_default_host_creds(store.uri), "/health", "GET", timeout=ANSWER_SECONDS)
        elif store.is_database:
            limit = {"connect_timeout": ANSWER_SECONDS}
            create_engine(store.uri, poolclass=NullPool, connect_args=limit).connect().close()
    except (MlflowException, OperationalError):
        raise SpanloopError("it does not answer") from None
