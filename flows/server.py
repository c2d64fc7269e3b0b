"""A Prefect server on loopback, with its state in the workspace.

Prefect's own temporary server is a child process that outlives a killed run, takes far longer to start, and
loses the last tasks' records. Ours is a thread of this process.
"""

import atexit
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.request import getproxies_environment

from filelock import FileLock

from spanloop.console import progress_bar
from spanloop.errors import SpanloopError

SETTINGS = {
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
    # In memory, a restart would end a healthy run, and a dead run would keep its slot for ever.
    "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem",
}
STOP_SECONDS = 10


@contextmanager
def local_server(home: Path, listener: socket.socket, password: str, schedules: bool) -> Iterator[None]:
    """Enter it before Prefect is imported, which reads its settings then.

    `password` is "user:password": other accounts on this machine can reach the port, and so can web pages.
    With `schedules` the server also starts runs, and has its UI.
    """
    home.mkdir(parents=True, exist_ok=True)
    stamp = home / f"migrated-{version('prefect')}"
    os.environ.update(
        SETTINGS,
        PREFECT_HOME=str(home),
        PREFECT_API_URL=f"http://127.0.0.1:{listener.getsockname()[1]}/api",
        PREFECT_API_AUTH_STRING=password,
        PREFECT_SERVER_API_AUTH_STRING=password,
        PREFECT_API_DATABASE_MIGRATE_ON_START=str(not _is_migrated(stamp)),
        PREFECT_UI_ENABLED=str(schedules),
        PREFECT_UI_STATIC_DIRECTORY=str(home / "ui"),
        no_proxy=",".join(filter(None, [getproxies_environment().get("no"), "127.0.0.1"])),
    )
    with progress_bar("Starting Prefect"):
        import uvicorn
        from prefect.server.api.server import create_app

        app = create_app(ephemeral=not schedules)
        server = uvicorn.Server(
            uvicorn.Config(app, log_config=None, lifespan="on", timeout_graceful_shutdown=1)
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        with _migrating(stamp):
            try:
                thread.start()
                while thread.is_alive() and not server.started:
                    time.sleep(0.02)
            except KeyboardInterrupt:
                # A migration cannot be stopped, and Python crashes if it shuts down around one.
                atexit.register(os._exit, 130)
                raise
            if not server.started:
                raise SpanloopError(
                    "The embedded Prefect server did not start. If the disk is not full, "
                    f"delete {home}, which holds only Prefect's own records."
                )
    try:
        yield
    finally:
        _flush(server)
        server.should_exit = True
        thread.join(STOP_SECONDS)
        del os.environ["PREFECT_API_URL"]


def _is_migrated(stamp: Path) -> bool:
    return stamp.exists() and stamp.with_name("prefect.db").exists()


@contextmanager
def _migrating(stamp: Path) -> Iterator[None]:
    """Two processes that migrate one database both fail, and a migration that was cut off stays broken."""
    with FileLock(stamp.with_name("start.lock")):
        if not _is_migrated(stamp):
            earlier = list(stamp.parent.glob("migrated-*"))
            for leftover in earlier or stamp.parent.glob("prefect.db*"):
                leftover.unlink()
        yield
        stamp.touch()


def _flush(server: Any) -> None:
    """Tasks report through queues, on both sides of the API."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.server.utilities.messaging.memory import METRICS

    deadline = time.monotonic() + STOP_SECONDS
    for worker in (EventsWorker, APILogWorker):
        worker.drain_all(timeout=STOP_SECONDS / 2)
    while time.monotonic() < deadline and (
        server.server_state.tasks
        or any(n["published"] > n["consumed"] + n["retried"] for n in list(METRICS.values()))
    ):
        time.sleep(0.02)
