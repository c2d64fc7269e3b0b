"""MLflow's own UI, served from this process, so that nothing outlives it."""

import os
import socket
from collections.abc import Callable

from spanloop.errors import SpanloopError
from spanloop.example import digest
from spanloop.state import State
from spanloop.tracking.mirror import FACT
from spanloop.tracking.store import Store

# Without it, a new browser lands on an empty page for generative models.
VIEW = "workflowType=machine_learning"


def charts(store: Store, state: State) -> dict[str, str]:
    """The pages to link to, by what they show."""
    note = state.facts.get(FACT, {})
    if note.get("place") != digest(store.place, store.experiment):
        from spanloop.tracking.client import connect

        try:
            note = {"experiment": connect(state.config)[1], "run": None}
        except Exception as error:
            raise SpanloopError(f"Cannot use MLflow at {store.place}: {store.cause(error)}.") from None
    runs = f"#/experiments/{note['experiment']}/runs"
    own = {"This campaign's charts": f"{runs}/{note['run']}/model-metrics?{VIEW}"} if note["run"] else {}
    return own | {"All runs, overlaid": f"{runs}?{VIEW}&compareRunsMode=CHART"}


def serve(store: Store, listener: socket.socket, announce: Callable[[], None]) -> None:
    """Returns on Ctrl-C or SIGTERM."""
    # This is how `mlflow server` hands the store to its workers.
    os.environ["_MLFLOW_SERVER_FILE_STORE"] = store.uri
    os.environ.update(MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false", MLFLOW_ENABLE_AI_GATEWAY="false")
    if store.artifacts:
        os.environ["_MLFLOW_SERVER_ARTIFACT_ROOT"] = store.artifacts.as_uri()
    import uvicorn
    from mlflow.server.fastapi_app import app
    from starlette.responses import Response
    from starlette.routing import Mount

    # MLflow's assistant has no switch. It sends runs to language models, and runs commands for any caller.
    app.router.routes.insert(0, Mount("/ajax-api/3.0/mlflow/assistant", Response(status_code=404)))
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=2))
    announce()  # The listener holds a browser's request until the server takes it.
    server.run([listener])
