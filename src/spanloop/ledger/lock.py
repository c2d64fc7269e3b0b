"""One run at a time holds a campaign. The system frees the lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sqlalchemy import text

from spanloop.errors import SpanloopError
from spanloop.example import digest, short_hash
from spanloop.ledger.database import Ledger

# `spanloop run` takes the lock before it starts the flow, which must also take it when it runs alone.
_held: ContextVar[frozenset[str]] = ContextVar("held", default=frozenset())


class Busy(SpanloopError):
    def __init__(self, campaign: str) -> None:
        super().__init__(
            f"Another run of {campaign} is already in progress. `spanloop status` shows where it is."
        )


@contextmanager
def campaign_lock(ledger: Ledger) -> Iterator[None]:
    """Raises Busy at once if someone else holds it."""
    key = digest(ledger.engine.url, ledger.campaign)
    if key in _held.get():
        yield
        return
    with _file_lock(ledger) if ledger.engine.name == "sqlite" else _advisory_lock(ledger):
        before = _held.set(_held.get() | {key})
        try:
            yield
        finally:
            _held.reset(before)


@contextmanager
def _file_lock(ledger: Ledger) -> Iterator[None]:
    from filelock import FileLock, Timeout  # It imports asyncio, which `status` can do without.

    lock = FileLock(f"{ledger.engine.url.database}.{digest(ledger.campaign)[:8]}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Busy(ledger.campaign) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _advisory_lock(ledger: Ledger) -> Iterator[None]:
    with ledger.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.detach()  # Closing it must end the session, and the lock with it.
        # So that the server notices within minutes when the holder's whole machine is gone.
        connection.execute(text("SET tcp_keepalives_idle = 60"))
        connection.execute(text("SET tcp_keepalives_interval = 10"))
        key = {"key": short_hash("run", ledger.campaign)}
        if not connection.scalar(text("SELECT pg_try_advisory_lock(:key)"), key):
            raise Busy(ledger.campaign)
        yield
        connection.execute(text("SELECT pg_advisory_unlock(:key)"), key)
