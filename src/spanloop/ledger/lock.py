"""One run at a time holds a campaign. The system frees the lock when its holder dies."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from types import MappingProxyType

from sqlalchemy import text
from sqlalchemy.exc import SQLAlchemyError

from spanloop.core.errors import Busy, SpanloopError
from spanloop.core.example import digest, short_hash
from spanloop.ledger.database import Ledger

Confirm = Callable[[], None]  # Raises if the lock has been lost.

# The launcher takes the lock before it starts the flow, which must also take it when a worker starts it.
_held: ContextVar[Mapping[str, Confirm]] = ContextVar("held", default=MappingProxyType({}))


def _busy(campaign: str) -> Busy:
    return Busy(f"Another run of {campaign} is already in progress. `spanloop status` shows where it is.")


@contextmanager
def campaign_lock(ledger: Ledger) -> Iterator[None]:
    """Hold the campaign for one run, or raise Busy. Should the lock be lost, `ledger` commits no more."""
    key = digest(ledger.engine.url, ledger.campaign)
    with ExitStack() as stack:
        if key not in _held.get():
            lock = _file_lock(ledger) if ledger.engine.name == "sqlite" else _advisory_lock(ledger)
            stack.callback(_held.reset, _held.set({**_held.get(), key: stack.enter_context(lock)}))
        stack.callback(setattr, ledger, "confirm_lock", ledger.confirm_lock)
        ledger.confirm_lock = _held.get()[key]
        yield


@contextmanager
def _file_lock(ledger: Ledger) -> Iterator[Confirm]:
    from filelock import FileLock, Timeout  # It imports asyncio, which `status` can do without.

    lock = FileLock(f"{ledger.engine.url.database}.{digest(ledger.campaign)[:8]}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise _busy(ledger.campaign) from None
    try:
        yield lambda: None
    finally:
        lock.release()


@contextmanager
def _advisory_lock(ledger: Ledger) -> Iterator[Confirm]:
    key = {"key": short_hash("run", ledger.campaign)}

    def confirm() -> None:
        try:
            connection.execute(text("SELECT 1"))
        except SQLAlchemyError:
            raise SpanloopError(
                "The connection that held the campaign's lock was lost, and another run may have it now. "
                "This one stops; the next goes on from the ledger."
            ) from None

    with ledger.explained():
        connection = ledger.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
    with connection:
        connection.detach()  # Closing it must end the session, and the lock with it.
        with ledger.explained():
            # So that the server notices within minutes when the holder's whole machine is gone.
            connection.execute(text("SET tcp_keepalives_idle = 60"))
            connection.execute(text("SET tcp_keepalives_interval = 10"))
            if not connection.scalar(text("SELECT pg_try_advisory_lock(:key)"), key):
                raise _busy(ledger.campaign)
        try:
            yield confirm
        finally:
            with suppress(SQLAlchemyError):  # A session ends a moment after it is closed.
                connection.execute(text("SELECT pg_advisory_unlock(:key)"), key)
