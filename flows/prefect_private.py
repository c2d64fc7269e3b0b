"""All that we use of Prefect beyond its documented API. pyproject.toml caps its version for this reason.

Imports stand inside the functions, since Prefect reads its settings when it is first imported.
"""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from spanloop.core.environment import temporary_variables


@contextmanager
def prefect_settings(variables: Mapping[str, str]) -> Iterator[None]:
    """Give Prefect these settings in every thread, whether or not the program has imported it already."""
    root_level, root_handlers = logging.root.level, list(logging.root.handlers)
    try:
        with temporary_variables(variables):
            _read_settings_again()
            yield
    finally:
        _read_settings_again()
        # Prefect sets the root logger up as its own, after which `logging.basicConfig` would do nothing.
        logging.root.setLevel(root_level)
        for handler in set(logging.root.handlers) - set(root_handlers):
            if handler.name == "console":
                logging.root.removeHandler(handler)
                logging.getLogger("prefect").addHandler(handler)


def _read_settings_again() -> None:
    from prefect.context import refresh_global_settings_context
    from prefect.logging.configuration import setup_logging

    refresh_global_settings_context()
    console_level = setup_logging()["handlers"]["console"]["level"]
    for handler in (h for name in ("", "prefect", "uvicorn") for h in logging.getLogger(name).handlers):
        if handler.name == "console":  # Setting logging up again leaves a level alone that is to become 0.
            handler.setLevel(console_level)


@contextmanager
def server_app(schedules: bool) -> Iterator[Any]:
    """Make the ASGI application of a server on the database that the settings now name."""
    from prefect.server.api.server import create_app
    from prefect.server.database.dependencies import temporary_database_interface
    from prefect.server.utilities.messaging.memory import METRICS, Topic

    # The queues of a server that has stopped would fill for ever, and `flush` would wait for them.
    Topic.clear_all()
    METRICS.clear()
    with temporary_database_interface():  # Else it would keep the first database of this process.
        yield create_app(ephemeral=not schedules)


def flush(is_answering: Callable[[], bool], seconds: float) -> None:
    """Wait until the tasks' records are stored. They pass through queues on both sides of the API."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.server.utilities.messaging.memory import METRICS

    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor(1) as thread:  # In a notebook's event loop, `drain_all` would not wait.
        for worker in (EventsWorker, APILogWorker):
            thread.submit(worker.drain_all, timeout=seconds / 2).result()
    while time.monotonic() < deadline and (
        is_answering() or any(n["published"] > n["consumed"] + n["retried"] for n in list(METRICS.values()))
    ):
        time.sleep(0.02)
