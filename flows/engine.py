"""Give flows a Prefect server: a calling flow's, the one in PREFECT_API_URL, or one in the workspace."""

import logging
import os
import secrets
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import httpx

from spanloop.campaign.events import PASSWORD_FILE, failure
from spanloop.core.errors import SpanloopError
from spanloop.flows.prefect_private import prefect_settings
from spanloop.flows.server import local_server
from spanloop.tasks.withholding import Withheld

# A run speaks through its reporter. Prefect's log still reaches its server.
QUIET = {
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_INTERNAL_LOGGING_LEVEL": "CRITICAL",
    "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
}
_TURN = threading.RLock()  # Prefect's settings are the whole process's, so threads take turns with them.


@contextmanager
def prefect_engine(workspace: Path, listener: socket.socket | None = None) -> Iterator[None]:
    """Let the block run flows, and leave Prefect as it was afterwards.

    An embedded server that is given a `listener` runs schedules too.
    """
    advice = "Check PREFECT_API_URL and its credentials, or unset it to use the embedded server."
    try:
        with ExitStack() as stack:
            if not _is_inside_flow():  # A subflow has its parent's server and settings.
                stack.enter_context(_TURN)
                # A log that the server refuses is not worth a word on the terminal.
                stack.callback(setattr, logging, "raiseExceptions", logging.raiseExceptions)
                logging.raiseExceptions = False
                quiet = {name: os.environ.get(name, level) for name, level in QUIET.items()}
                if os.environ.get("PREFECT_API_URL"):
                    stack.enter_context(prefect_settings(quiet))
                    _greet_named_server()
                else:
                    advice = (
                        f"It keeps its records in {workspace}: if that disk is full, make room and run again."
                    )
                    stack.enter_context(_embedded_server(workspace, listener, quiet))
            yield
    except Withheld as error:  # Out of our flow again, the user may see it.
        raise error.original or error from None
    except httpx.HTTPError as error:
        raise SpanloopError(f"Cannot use the Prefect server ({failure(error)}). {advice}") from None


def _is_inside_flow() -> bool:
    if "prefect" not in sys.modules:
        return False
    from prefect.context import FlowRunContext, TaskRunContext

    return bool(FlowRunContext.get() or TaskRunContext.get())


def _greet_named_server() -> None:
    from prefect import get_client
    from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings

    # With its retries, Prefect's client would wait minutes for a host that is silent.
    with (
        temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}),
        get_client(httpx_settings={"timeout": 15}, sync_client=True) as client,
    ):
        client.hello()


def _embedded_server(
    workspace: Path, listener: socket.socket | None, settings: dict[str, str]
) -> AbstractContextManager[None]:
    schedules = listener is not None
    password = _kept_password(workspace / PASSWORD_FILE) if schedules else _new_password()
    bound = listener or socket.create_server(("127.0.0.1", 0))
    return local_server(workspace / "prefect", bound, password, schedules, settings)


def _new_password() -> str:
    return f"spanloop:{secrets.token_hex(16)}"


def _kept_password(file: Path) -> str:
    """Read or make the password that the labelling page needs to post events, and a person for the UI."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(0o600)
    if not file.read_text().strip():
        file.write_text(f"{_new_password()}\n")
    return file.read_text().strip()
