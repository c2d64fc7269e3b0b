"""The result of a SQL query on the user's database, which is only ever read."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spanloop.core.addresses import expanded, shown
from spanloop.core.errors import InputError
from spanloop.core.example import digest, short_hash
from spanloop.data import layouts
from spanloop.data.columns import Columns
from spanloop.data.parquet import BATCH
from spanloop.data.report import Report
from spanloop.data.row import Row

QUOTED_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/""", re.DOTALL)
READING = re.compile(r"(?i)[\s(]*(select|with|values)\b[^;]*[;\s]*")
WRITING = re.compile(r"(?i)\b(into|delete\s+from|update\s+\S+\s+set)\b")
HAS_READ_ONLY_TRANSACTIONS = ("postgresql", "mysql", "mariadb", "oracle")


def rows(address: str, query: str, columns: Columns, report: Report) -> Iterator[Row]:
    with _result(address, query) as result:
        header = list(result.keys())
        columns.refuse_repeats(header)
        if columns.missing(header):
            raise columns.error(header)
        records = (dict(zip(header, values, strict=True)) for values in result)
        yield from layouts.rows(enumerate(records, 1), "SQL", "row", columns, report)


def stamp(address: str, query: str) -> str:
    """Digest the query's result. The order of its rows is left out, since a database need not keep one."""
    with _result(address, query) as result:
        return digest(list(result.keys()), sum(short_hash(*map(repr, values)) for values in result))


@contextmanager
def _result(address: str, query: str) -> Iterator[Any]:
    """Run a query in a transaction that is never committed, and read-only where the database can do that."""
    from sqlalchemy.exc import DBAPIError

    try:
        _refuse_writing(query)
        with _connect(expanded(address)) as connection:
            if connection.dialect.name in HAS_READ_ONLY_TRANSACTIONS:
                connection.exec_driver_sql("SET TRANSACTION READ ONLY")
            # Without parameters, % and : in the query mean themselves.
            options = {"no_parameters": True, "stream_results": True, "max_row_buffer": BATCH}
            with connection.exec_driver_sql(query, execution_options=options) as result:
                yield result
    except DBAPIError as error:
        reason = str(error.orig).partition("\n")[0].rstrip(".")
        raise InputError(f"{shown(address)}: the query failed: {reason}.") from None
    except InputError as error:
        raise InputError(f"{shown(address)}: {str(error).rstrip('.')}.") from None


def _refuse_writing(query: str) -> None:
    words = QUOTED_OR_COMMENT.sub(lambda match: " " if match[0][0] in "-/" else " text ", query)
    if not READING.fullmatch(words) or WRITING.search(words):
        raise InputError("the query must be one SELECT statement that changes nothing")


def _connect(address: str) -> Any:
    from sqlalchemy import NullPool, create_engine, make_url
    from sqlalchemy.exc import ArgumentError, NoSuchModuleError

    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InputError("a query needs a database's address, such as postgresql://user@host/name") from None
    if url.drivername in ("postgres", "postgresql"):  # The driver that the ledger uses too.
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite":
        if not os.path.isfile(url.database or ""):
            raise InputError("no such file")
        url = url.set(
            database=Path(url.database or "").absolute().as_uri(), query={"mode": "ro", "uri": "true"}
        )
    try:
        return create_engine(url, poolclass=NullPool).connect()
    except (ImportError, NoSuchModuleError):
        raise InputError(f"SQLAlchemy's driver for {url.drivername} is not installed") from None
    except Exception as error:  # A driver's text may quote the address.
        raise InputError(
            f"no connection could be made ({type(error).__name__}); check the address and the login"
        ) from None
