"""Parquet, in any of the layouts that JSON may have."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from spanloop.data import layouts, streams, tables
from spanloop.data.columns import Columns
from spanloop.data.report import Report
from spanloop.data.row import Row, as_cell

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
    types = [pa.int64() if name == "answer_start" else pa.null() for name in header]
    for columns in _batches(body):
        types = [_widened(kind, values) for kind, values in zip(types, columns, strict=True)]
    schema = pa.schema(
        zip(header, (pa.string() if kind == pa.null() else kind for kind in types), strict=True)
    )
    with pq.ParquetWriter(file, schema, write_page_checksum=True) as writer:
        for columns in _batches(body):
            arrays = [
                [None if v is None else str(as_cell(v)) for v in values] if kind == pa.string() else values
                for kind, values in zip(schema.types, columns, strict=True)
            ]
            writer.write_batch(pa.record_batch(arrays, schema))


def _batches(body: Iterable[list[Any]]) -> Iterator[list[tuple[Any, ...]]]:
    """Give the rows a batch at a time, as columns."""
    rows = iter(body)
    while batch := list(islice(rows, 16 * BATCH)):
        yield list(zip(*batch, strict=True))


def _widened(kind: Any, values: tuple[Any, ...]) -> Any:
    """Find a type for a column's earlier values and these. A column of values that fit none becomes text."""
    import pyarrow as pa

    try:
        schemas = [pa.schema([("column", one)]) for one in (kind, pa.array(values).type)]
        widened = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.string()
    return pa.string() if "struct<>" in str(widened) else widened  # Parquet has no empty objects.
