"""Parquet, in any of the layouts that JSON may have."""

from collections.abc import Iterator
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
    types = dict.fromkeys(("id", "question", "context", "answer"), pa.string()) | {"answer_start": pa.int64()}
    arrays: list[Any] = [pa.array([row[i] for row in body], types.get(name)) for i, name in enumerate(header)]
    pq.write_table(pa.table(arrays, names=header), file, write_page_checksum=True)
