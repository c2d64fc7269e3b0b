"""MLflow's own UI, served from this process, so that nothing outlives it."""

import os
import socket
from collections.abc import Callable

from spanloop.campaign.state import State
from spanloop.core.errors import SpanloopError
from spanloop.core.reporting import muted_logs
from spanloop.tracking import links
from spanloop.tracking.mlflow_private import remove_assistant, server_app
from spanloop.tracking.store import REPORT, Store


def charts(store: Store, state: State) -> dict[str, str]:
    """Find the pages to link to, by what they show."""
    from spanloop.tracking.client import connected

    try:
        with connected(state.config) as (client, experiment_id):
            comparisons = client.get_experiment_by_name(store.comparisons)
    except Exception as error:
        raise SpanloopError(f"Cannot use MLflow at {store.place}: {store.cause(error)}.") from None
    pages, written = {}, state.facts.tracking
    if written and written.place == store.identity and written.run:
        pages["The verdict, and F1 by labels"] = links.artifact(experiment_id, written.run, REPORT)
        pages["All of this campaign's charts"] = links.charts(experiment_id, written.run)
    pages["All runs, overlaid"] = links.overlay(experiment_id)
    if comparisons and comparisons.lifecycle_stage == "active":
        pages["The comparison's arms, overlaid"] = links.overlay(comparisons.experiment_id)
    return pages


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
