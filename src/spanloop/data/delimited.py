"""CSV and TSV, with any of the usual separators."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from spanloop.core.errors import InputError
from spanloop.data import escapes, streams, tables
from spanloop.data.columns import Columns
from spanloop.data.limits import MAX_LINE, MAX_TITLE_ROWS
from spanloop.data.report import Report
from spanloop.data.row import Row, is_blank

SEPARATORS = ",\t;|"
LONGEST_HEADER = 100_000


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    with streams.open_text(path, report) as file:
        number, line, separator = _find_header(file, columns)
        report.saw_format("TSV" if separator == "\t" else "CSV")
        # Space after a separator is padding only if the header has it too: a context may begin with space.
        padded = line.rstrip().count(separator + " ") == line.rstrip().rstrip(separator).count(separator)
        dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": padded, "strict": True}
        header = _split(line, separator)
        if separator == "\t" and '"' not in line and _quotes_are_text(file, len(header)):
            dialect["quoting"] = csv.QUOTE_NONE
        overfull: set[int] = set()
        for row in tables.rows(header, _body(file, dialect, number, len(header), overfull), columns):
            if row.number in overfull:
                row.fault = "it has more cells than the header; a text that holds the separator needs quotes"
            yield row


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _find_header(file: TextIO, columns: Columns) -> tuple[int, str, str]:
    """The first line that names the columns, with its number and the separator under which it does."""
    candidates = []
    for number, line in enumerate(islice(streams.lines(file), MAX_TITLE_ROWS + 1), 1):
        for separator in SEPARATORS:
            candidates.append(_split(line[:LONGEST_HEADER], separator))
            if not columns.missing(candidates[-1]):
                return number, line, separator
    raise tables.header_error(candidates, columns)


def _quotes_are_text(file: TextIO, width: int) -> bool:
    """Spreadsheets quote TSV cells as in CSV and most other programs do not: see which reading fits."""
    start = file.tell()
    quoted, plain = (_misfit(file, start, width, quoting) for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE))
    file.seek(start)
    return plain < quoted


def _misfit(file: TextIO, start: int, width: int, quoting: Any) -> tuple[int, int]:
    """Rows that do not fit the header count most. Then more rows are better: stray quotes join rows."""
    file.seek(start)
    reader = csv.reader(streams.lines(file), delimiter="\t", quoting=quoting, strict=True)
    wrong = right = 0
    while True:
        try:
            for values in reader:
                right += len(values) == width
                wrong += len(values) != width and not all(map(is_blank, values))
            return wrong, -right
        except csv.Error:
            wrong += 1


def _body(
    file: TextIO, dialect: dict[str, Any], above: int, width: int, overfull: set[int]
) -> Iterator[tuple[int, list[str]]]:
    number = above
    try:
        for number, values in enumerate(csv.reader(streams.lines(file), **dialect), above + 1):
            if len(values) > width and not all(map(is_blank, values[width:])):
                overfull.add(number)
            yield number, values
    except csv.Error as error:
        raise InputError(
            f"row {number + 1} has a quote that is not closed, or not doubled inside a quoted cell ({error})"
        ) from None


def write(file: TextIO, table: tables.Table, separator: str) -> None:
    header, body = table
    file.write("\ufeff")  # without it, Excel does not take the file for UTF-8
    # Tabs inside a cell could pass for columns. A quoted header says that the quotes around them count.
    has_tabs = separator == "\t" and any("\t" in str(value) for row in body for value in row)
    quoting: Any = csv.QUOTE_ALL if has_tabs else csv.QUOTE_MINIMAL
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(escapes.escape(header, body))
