"""CSV and TSV, with any of the usual separators."""

import csv
from collections import deque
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
MOST_READ_AGAIN = 4 * MAX_LINE  # Characters. A file with stray quotes everywhere would take quadratic time.
STRAY_QUOTE = "has a quote that is not closed, or not doubled inside a quoted cell"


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
        faults: dict[int, str] = {}
        records = _records(file, dialect, number, to_the_end=columns.keeps_empty)
        for row in tables.rows(header, _body(records, len(header), faults), columns):
            row.fault = faults.pop(row.number, row.fault)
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


def _records(
    file: TextIO, dialect: dict[str, Any], above: int, to_the_end: bool
) -> Iterator[tuple[int, list[str], bool]]:
    """Give each record with its number, and whether it has a stray quote. Such a record is one line.

    A quote that is open at the file's end refuses the file, which may be cut short, unless `to_the_end`.
    """
    unread = streams.lines(file)
    again: deque[str] = deque()  # Lines that a stray quote had swallowed.
    taken: list[str] = []  # The lines of the record at hand.

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, ""):
            taken.append(line)
            yield line
        taken.append("")

    number, read_again = above, 0
    while True:
        try:
            for values in csv.reader(lines(), **dialect):
                number += 1
                taken.clear()
                yield number, values, False
            return
        except csv.Error as error:
            number += 1
            read_again += sum(map(len, taken[1:]))
            if read_again > MOST_READ_AGAIN or not (taken[-1] or to_the_end):
                raise InputError(f"row {number} {STRAY_QUOTE} ({error})") from None
        first, *swallowed = filter(None, taken)
        again.extendleft(reversed(swallowed))
        taken.clear()
        yield number, _split(first.rstrip("\r\n"), dialect["delimiter"]), True


def _body(
    records: Iterator[tuple[int, list[str], bool]], width: int, faults: dict[int, str]
) -> Iterator[tuple[int, list[str]]]:
    """Pass the records on, and note in `faults`, by number, those that do not fit the header."""
    after_stray_quote = False
    for number, values, has_stray_quote in records:
        # The lines after a stray quote may be the rest of its cell, until one fits the header.
        after_stray_quote = has_stray_quote or (after_stray_quote and len(values) != width)
        if after_stray_quote:
            faults[number] = f"it {STRAY_QUOTE}" if has_stray_quote else f"the row above {STRAY_QUOTE}"
        elif len(values) > width and not all(map(is_blank, values[width:])):
            faults[number] = "it has more cells than the header; a text that holds the separator needs quotes"
        yield number, values


def write(file: TextIO, table: tables.Table, separator: str) -> None:
    header, body = table
    file.write("\ufeff")  # without it, Excel does not take the file for UTF-8
    # Tabs inside a cell could pass for columns. A quoted header says that the quotes around them count.
    has_tabs = separator == "\t" and any("\t" in str(value) for row in body for value in row)
    quoting: Any = csv.QUOTE_ALL if has_tabs else csv.QUOTE_MINIMAL
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(escapes.escape(header, body))
