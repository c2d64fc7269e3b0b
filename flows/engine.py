"""Give flows a Prefect server: the one that PREFECT_API_URL names, or one embedded in the workspace."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import httpx

from spanloop.environment import set_defaults
from spanloop.errors import SpanloopError
from spanloop.events import PASSWORD_FILE, failure
from spanloop.flows.server import local_server
from spanloop.tasks.withholding import Withheld

# A run speaks for itself on the terminal. Prefect's log still reaches its server.
QUIET = {
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_INTERNAL_LOGGING_LEVEL": "CRITICAL",
    "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
}


@contextmanager
def prefect_engine(workspace: Path, listener: socket.socket | None = None) -> Iterator[None]:
    """Enter it before Prefect is imported. An embedded server that is given a `listener` runs schedules."""
    set_defaults(QUIET)
    logging.raiseExceptions = False  # A log that its server refuses is not worth a word on the terminal.
    if os.environ.get("PREFECT_API_URL"):
        server: AbstractContextManager[None] = _named_server()
        advice = "Check PREFECT_API_URL and its credentials, or unset it to use the embedded server."
    else:
        password = _kept_password(workspace / PASSWORD_FILE) if listener else _new_password()
        bound = listener or socket.create_server(("127.0.0.1", 0))
        server = local_server(workspace / "prefect", bound, password, schedules=listener is not None)
        advice = f"It keeps its records in {workspace}: if that disk is full, make room and run again."
    try:
        with server:
            yield
    except Withheld as error:  # Out of Prefect again, the user may see it.
        raise error.original or error from None
    except httpx.HTTPError as error:
        raise SpanloopError(f"Cannot use the Prefect server ({failure(error)}). {advice}") from None


@contextmanager
def _named_server() -> Iterator[None]:
    from prefect import get_client
    from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings

    # With its retries, Prefect's client would wait minutes for a host that is silent.
    with (
        temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}),
        get_client(httpx_settings={"timeout": 15}, sync_client=True) as client,
    ):
        client.hello()
    yield


def _new_password() -> str:
    return f"spanloop:{secrets.token_hex(16)}"


def _kept_password(file: Path) -> str:
    """The labelling page reads it to post events, and a person to open the UI."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(0o600)
    if not file.read_text().strip():
        file.write_text(f"{_new_password()}\n")
    return file.read_text().strip()
