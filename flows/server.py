"""A Prefect server on loopback, with its state in the workspace.

Prefect's own temporary server is a child process that outlives a killed run, takes far longer to start, and
loses the last tasks' records. Ours is a thread of this process.
"""

import atexit
import os
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.request import getproxies_environment

from filelock import FileLock

from spanloop.core.errors import SpanloopError
from spanloop.core.migrating import MIGRATING
from spanloop.core.reporting import progress_bar
from spanloop.flows import prefect_private

SETTINGS = {
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
    # In memory, a restart would end a healthy run, and a dead run would keep its slot for ever.
    "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem",
}
STOP_SECONDS = 10


@contextmanager
def local_server(
    home: Path, listener: socket.socket, password: str, schedules: bool, settings: Mapping[str, str]
) -> Iterator[None]:
    """Run a server, and point this process's flows at it with these further `settings`.

    `password` is "user:password": other accounts on this machine can reach the port, and so can web pages.
    With `schedules` the server also starts runs, and has its UI.
    """
    home.mkdir(parents=True, exist_ok=True)
    stamp = home / f"migrated-{version('prefect')}"
    variables = {
        **SETTINGS,
        **settings,
        "PREFECT_HOME": str(home),
        "PREFECT_API_URL": f"http://127.0.0.1:{listener.getsockname()[1]}/api",
        "PREFECT_API_AUTH_STRING": password,
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_API_DATABASE_MIGRATE_ON_START": str(not _is_migrated(stamp)),
        "PREFECT_UI_ENABLED": str(schedules),
        "PREFECT_UI_STATIC_DIRECTORY": str(home / "ui"),
        "no_proxy": ",".join(filter(None, [getproxies_environment().get("no"), "127.0.0.1"])),
    }
    with ExitStack() as stack:
        stack.enter_context(listener)
        with progress_bar("Starting Prefect"):
            import uvicorn

            stack.enter_context(prefect_private.prefect_settings(variables))
            app = stack.enter_context(prefect_private.server_app(schedules))
            server = uvicorn.Server(
                uvicorn.Config(app, log_config=None, lifespan="on", timeout_graceful_shutdown=1)
            )
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            with _migrating(stamp):
                _start(server, thread, home)
        try:
            yield
        finally:
            prefect_private.flush(lambda: bool(server.server_state.tasks), STOP_SECONDS)
            server.should_exit = True
            thread.join(STOP_SECONDS)


def _start(server: Any, thread: threading.Thread, home: Path) -> None:
    try:
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.02)
    except KeyboardInterrupt:
        # A migration cannot be stopped, and Python crashes if it shuts down around one.
        server.should_exit = True
        atexit.register(lambda: thread.is_alive() and os._exit(130))
        raise
    if not server.started:
        raise SpanloopError(
            "The embedded Prefect server did not start. If the disk is not full, "
            f"delete {home}, which holds only Prefect's own records."
        )


def _is_migrated(stamp: Path) -> bool:
    return stamp.exists() and stamp.with_name("prefect.db").exists()


@contextmanager
def _migrating(stamp: Path) -> Iterator[None]:
    """Let one process at a time migrate the database, and start afresh if a migration was cut off."""
    with FileLock(stamp.with_name("start.lock")), MIGRATING:
        if not _is_migrated(stamp):
            earlier = list(stamp.parent.glob("migrated-*"))
            for leftover in earlier or stamp.parent.glob("prefect.db*"):
                leftover.unlink()
        yield
        stamp.touch()
