"""MLflow's own UI, served from this process, so that nothing outlives it."""

import os
import socket
from collections.abc import Callable

from spanloop.campaign.state import State
from spanloop.core.errors import SpanloopError
from spanloop.core.reporting import muted_logs
from spanloop.tracking.mlflow_private import remove_assistant, server_app
from spanloop.tracking.store import Store

# Without it, a new browser lands on an empty page for generative models.
VIEW = "workflowType=machine_learning"


def charts(store: Store, state: State) -> dict[str, str]:
    """Find the pages to link to, by what they show."""
    written = state.facts.tracking
    if written and written.place == store.identity:
        experiment_id, run_id = written.experiment, written.run
    else:
        experiment_id, run_id = _experiment_id(store, state), None
    runs = f"#/experiments/{experiment_id}/runs"
    pages = {"This campaign's charts": f"{runs}/{run_id}/model-metrics?{VIEW}"} if run_id else {}
    return pages | {"All runs, overlaid": f"{runs}?{VIEW}&compareRunsMode=CHART"}


def _experiment_id(store: Store, state: State) -> str:
    from spanloop.tracking.client import connected

    try:
        with connected(state.config) as (_, experiment_id):
            return experiment_id
    except Exception as error:
        raise SpanloopError(f"Cannot use MLflow at {store.place}: {store.cause(error)}.") from None


def serve(store: Store, listener: socket.socket, announce: Callable[[], None]) -> None:
    """Serve the UI, without its assistant and its AI gateway, until Ctrl-C or SIGTERM."""
    os.environ.update(MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false", MLFLOW_ENABLE_AI_GATEWAY="false")
    import mlflow
    import uvicorn

    with muted_logs(mlflow.__name__, "alembic"):
        app = server_app(store.uri, store.artifacts)
        remove_assistant(app)
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=2))
        announce()  # The listener holds a browser's request until the server takes it.
        server.run([listener])
