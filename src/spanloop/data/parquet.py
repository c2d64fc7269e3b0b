"""Parquet, in any of the layouts that JSON may have."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from typing import IO, Any

from spanloop.data import layouts, streams, tables
from spanloop.data.columns import Columns
from spanloop.data.report import Report
from spanloop.data.row import Row

BATCH = 256  # rows; small, because one row may hold a million characters


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    import pyarrow.parquet as pq

    with streams.open_seekable(path) as file:
        table = pq.ParquetFile(
            file, buffer_size=streams.CHUNK, pre_buffer=False, page_checksum_verification=True
        )
        batches = table.iter_batches(BATCH, use_threads=False)
        records = (record for batch in batches for record in batch.to_pylist())
        yield from layouts.rows(enumerate(records, 1), "Parquet", "row", columns, report)


def write(file: IO[bytes], table: tables.Table) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    header, body = table
    kinds: list[set[type]] = [set() for _ in header]
    for row in body:
        for found, value in zip(kinds, row, strict=True):
            found.add(str if isinstance(value, int) and abs(value) >= 2**63 else type(value))
    schema = pa.schema(zip(header, map(_arrow_type, header, kinds), strict=True))
    rows = iter(body)
    with pq.ParquetWriter(file, schema, write_page_checksum=True) as writer:
        while batch := list(islice(rows, 16 * BATCH)):
            arrays = [
                [None if value is None else str(value) for value in values] if kind == pa.string() else values
                for kind, values in zip(schema.types, zip(*batch, strict=True), strict=True)
            ]
            writer.write_batch(pa.record_batch(arrays, schema))


def _arrow_type(name: str, kinds: set[type]) -> Any:
    """Choose a column's type from those of its values. A column of mixed ones becomes text."""
    import pyarrow as pa

    kinds = kinds - {type(None)} or ({int} if name == "answer_start" else {str})
    if kinds == {int, float}:
        return pa.float64()
    types = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), bytes: pa.binary()}
    types |= {datetime: pa.timestamp("us"), date: pa.date32()}
    return types.get(next(iter(kinds)), pa.string()) if len(kinds) == 1 else pa.string()
