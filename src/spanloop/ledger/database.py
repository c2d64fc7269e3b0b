"""Connections and transactions."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, CursorResult, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.pool import StaticPool

from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.example import short_hash
from spanloop.ledger import schema

WAIT_SECONDS = 60  # For another writer. Writers keep their transactions far shorter.
POSTGRES: dict[str, Any] = {
    "client_encoding": "utf8",
    "connect_timeout": 10,
    # A server that has vanished is given up after about two minutes, and not after hours.
    "keepalives_idle": 60,
    "keepalives_interval": 10,
    "tcp_user_timeout": 120_000,
}


@dataclass(frozen=True)
class Transaction:
    """What every query takes: a connection, and the campaign whose rows it may touch."""

    connection: Connection
    campaign: str

    def execute(self, statement: Any, parameters: Any = None) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, parameters)

    def scalar(self, statement: Any) -> Any:
        return self.connection.scalar(statement)


class Ledger:
    def __init__(self, engine: Engine, campaign: str) -> None:
        self.engine = engine
        self.campaign = campaign
        self.confirm_lock: Callable[[], None] = lambda: None  # See `campaign_lock`.

    @classmethod
    def open(cls, url: URL, campaign: str, create: bool = True) -> "Ledger":
        """Connect to a ledger, and migrate it if it is of an earlier format.

        Without `create`, a file that is not there reads as an empty ledger and stays absent.
        """
        if url.get_backend_name() == "sqlite":
            file = Path(url.database or "")
            if not create and not file.exists():
                engine = create_engine("sqlite://", poolclass=StaticPool)
                schema.metadata.create_all(engine)
                return cls(engine, campaign)
            file.parent.mkdir(parents=True, exist_ok=True)
        ledger = cls(_engine(url), campaign)
        if ledger._revision() != schema.REVISION:
            from spanloop.ledger.migrations import upgrade  # Alembic is slow to import.

            with ledger.explained():
                upgrade(ledger.engine, ledger._revision())
        return ledger

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """Open one consistent view of the ledger. It never waits for a writer."""
        with self.explained(), self.engine.connect() as connection:
            if self.engine.name == "sqlite":
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield Transaction(connection, self.campaign)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Open a transaction that commits at its end. Writers take turns, so what one has read stays true."""
        with self.explained(), self.engine.begin() as connection:
            if self.engine.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
                turn = {"key": short_hash("write", self.campaign)}
                connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), turn)
            yield Transaction(connection, self.campaign)
            self.confirm_lock()

    def run_alone(self, statements: Sequence[str]) -> None:
        """Run statements that cannot run inside a transaction."""
        with self.explained(), self.engine.connect() as connection:
            if self.engine.name != "sqlite":
                connection.execution_options(isolation_level="AUTOCOMMIT")
            for statement in statements:
                connection.exec_driver_sql(statement)

    def _revision(self) -> str | None:
        with self.read() as db:
            if not inspect(db.connection).has_table("spanloop_version"):
                return None
            revision: str | None = db.scalar(text("SELECT version_num FROM spanloop_version"))
            return revision

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the driver's errors into a sentence that holds neither values nor the password."""
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise  # Our mistake, not the database's state.
        except DBAPIError as error:
            url = self.engine.url
            place = url.database if self.engine.name == "sqlite" else f"{url.host}/{url.database}"
            cause = str(error.orig).splitlines()[0]
            raise SpanloopError(
                f"Cannot use the ledger {place}: {cause}. What it held before is kept."
            ) from None


def file_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def parse_url(address: str, folder: Path) -> URL:
    """Check a ledger's address as the user wrote it. A SQLite file's path is relative to `folder`."""
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InputError("The ledger must be a URL such as postgresql://user@host/database.") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url.set(database=str(folder / os.path.expanduser(url.database)))
    raise InputError("The ledger must be a postgresql:// URL, or sqlite:/// and a file.")


def _engine(url: URL) -> Engine:
    # Errors would otherwise quote the statement's values, and with them the users' text.
    create = partial(
        create_engine, url, hide_parameters=True, json_serializer=partial(json.dumps, allow_nan=False)
    )
    if url.get_backend_name() != "sqlite":
        try:
            return create(
                pool_pre_ping=True, connect_args={k: v for k, v in POSTGRES.items() if k not in url.query}
            )
        except ImportError:
            raise InputError("A PostgreSQL ledger needs spanloop's `postgres` extra.") from None
    # We say BEGIN ourselves: the driver would put it off until the first write.
    engine = create(connect_args={"timeout": WAIT_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")  # A confirmed label survives a power cut.

    return engine
