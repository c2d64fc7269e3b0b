"""Give flows a Prefect server: the one that PREFECT_API_URL names, or one embedded in the workspace.

Prefect's own temporary server is a child process that outlives a killed run, takes far longer to start, and
loses the last tasks' records. Ours is a thread of this process.
"""

import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from spanloop.console import progress_bar
from spanloop.environment import set_defaults
from spanloop.errors import SpanloopError

# A run speaks for itself on the terminal. Prefect's log still reaches its server.
QUIET = {
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
    "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
}
EMBEDDED = {
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "0.2",
    "PREFECT_UI_ENABLED": "false",
}


@contextmanager
def prefect_engine(workspace: Path) -> Iterator[None]:
    """Enter it before Prefect is imported, which reads its settings then."""
    set_defaults(QUIET)
    if os.environ.get("PREFECT_API_URL"):
        _require_server()
        yield
        return
    with _embedded_server(workspace / "prefect"):
        try:
            yield
        finally:
            _flush()


def _require_server() -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise SpanloopError(
                f"Cannot reach the Prefect server at {client.api_url.host} ({type(error).__name__}). "
                "Start it, or unset PREFECT_API_URL to use the embedded one."
            )


@contextmanager
def _embedded_server(home: Path) -> Iterator[None]:
    home.mkdir(parents=True, exist_ok=True)
    listener = socket.create_server(("127.0.0.1", 0))
    password = f"spanloop:{secrets.token_hex(16)}"  # Other accounts on this machine can reach the port.
    os.environ.update(
        EMBEDDED,
        PREFECT_HOME=str(home),
        PREFECT_API_URL=f"http://127.0.0.1:{listener.getsockname()[1]}/api",
        PREFECT_API_AUTH_STRING=password,
        PREFECT_SERVER_API_AUTH_STRING=password,
    )
    with progress_bar("Starting Prefect"):
        import uvicorn
        from prefect.server.api.server import create_app

        server = uvicorn.Server(uvicorn.Config(create_app(ephemeral=True), log_config=None, lifespan="on"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        # Two processes that migrate one database both fail, and a migration that was cut off stays broken.
        with FileLock(home / "start.lock"):
            if not (home / "migrated").exists():
                for leftover in home.glob("prefect.db*"):
                    leftover.unlink()
            thread.start()
            while not server.started:
                if not thread.is_alive():
                    raise SpanloopError(
                        "The embedded Prefect server did not start. If the disk is not full, "
                        f"delete {home}, which holds only the history of runs."
                    )
                time.sleep(0.05)
            (home / "migrated").touch()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(10)
        del os.environ["PREFECT_API_URL"]


def _flush() -> None:
    """Tasks report through queues, on both sides of the API."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (EventsWorker, APILogWorker):
        worker.drain_all(timeout=5)
    time.sleep(0.5)
