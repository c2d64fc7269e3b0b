"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from spanloop.core.errors import InputError
from spanloop.data import streams, tables
from spanloop.data.columns import Columns
from spanloop.data.limits import MAX_TITLE_ROWS
from spanloop.data.report import Report
from spanloop.data.row import Row

# Excel's own limits. A cell's length counts UTF-16 units.
MAX_ROWS = 1_048_576
MAX_CELL = 32_767

# XML cannot hold control characters and drops carriage returns, so workbooks spell them _x000D_.
UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
SPELLED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")
MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


class Sheet(NamedTuple):
    """How a table is shown."""

    title: str
    widths: Mapping[str, int]  # Of the columns that need more than the usual.
    frozen_at: str | None = "A2"  # The first cell that scrolls.


QUESTIONS = Sheet("Questions", {"question": 45, "context": 100, "answer": 35})
INSTRUCTIONS = Sheet("Instructions", {}, None)


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    """The rows of every visible sheet that has the columns."""
    import openpyxl

    report.saw_format("XLSX")
    with streams.open_seekable(path) as file:
        with zipfile.ZipFile(file) as archive:
            if not any(name.startswith("xl/") for name in archive.namelist()):
                raise InputError("it is a zip archive but no Excel workbook; unpack it, or save it as .xlsx")
            streams.require_size(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and other parts that we do not read
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        candidates: list[list[Any]] = []
        found = False
        for sheet in sheets:
            body = _values(sheet)
            for _, header in islice(body, MAX_TITLE_ROWS + 1):
                candidates.append(header)
                if not columns.missing(header):
                    unit = "row" if sheet is sheets[0] else f"sheet '{sheet.title}', row"
                    yield from tables.rows(header, body, columns, unit)
                    found = True
                    break
        if not found:
            raise tables.header_error(candidates, columns)


def _values(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    merges = _merges(sheet)
    repeated: dict[int, tuple[int, Any]] = {}  # column -> the last row and the value of a merged cell
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise InputError(f"a sheet has more than Excel's {MAX_ROWS:,} rows")
        values = [SPELLED.sub(lambda m: chr(int(m[1], 16)), v) if isinstance(v, str) else v for v in cells]
        # A context that is merged down over several questions belongs to each of them.
        if any(value is not None for value in values):
            repeated = {column: merge for column, merge in repeated.items() if merge[0] >= number}
            for column, (_, value) in repeated.items():
                values += [None] * (column + 1 - len(values))
                values[column] = value
        repeated |= {c: (last, values[c]) for c, last in merges.get(number, ()) if c < len(values)}
        yield number, values


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """First row -> column and last row of each merged cell, which openpyxl omits when it streams."""
    from openpyxl.utils import range_boundaries

    merges: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as xml:
        tail = b""
        while chunk := xml.read(streams.CHUNK):
            for cells in MERGE.findall(tail + chunk):
                column, first, _, last = range_boundaries(cells.decode())
                merges.setdefault(first, []).append((column - 1, last))
            tail = chunk[-64:]
    return merges


def write(file: IO[bytes], table: tables.Table, notes: Sequence[str], shown_as: Sheet) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    header, body = _within_cells(table)
    workbook = openpyxl.Workbook(write_only=True)
    wrapped = Alignment(wrap_text=True, vertical="top")

    def cell(sheet: Any, value: Any) -> Any:
        made = WriteOnlyCell(sheet, value)
        made.alignment = wrapped
        if value is None or isinstance(value, str):
            # Never a formula, and what people type over it stays text too.
            made.data_type, made.number_format = "s", "@"
        return made

    sheets: list[tuple[Sheet, Iterable[list[Any]], list[int]]] = [
        (shown_as, chain([header], body), [shown_as.widths.get(name, 14) for name in header])
    ]
    if notes:
        sheets.append((INSTRUCTIONS, [[piece] for note in notes for piece in _pieces(note)], [110]))
    for look, content, widths in sheets:
        sheet = workbook.create_sheet(look.title)
        sheet.freeze_panes = look.frozen_at
        for index, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(index)].width = width
        for values in content:
            sheet.append([cell(sheet, value) for value in values])
    workbook.save(file)


def _within_cells(table: tables.Table) -> tuple[list[str], Iterator[list[Any]]]:
    """A text that is too long for its cell goes on in further columns, which `tables.rows` joins again."""
    header, body = table
    parts = [1] * len(header)
    for number, row in enumerate(body, 1):
        if number >= MAX_ROWS:
            raise InputError(f"a sheet holds {MAX_ROWS:,} rows at most; write CSV or JSON Lines")
        parts = [max(most, len(pieces)) for most, pieces in zip(parts, _split(row), strict=True)]
    layout = [(column, 0) for column in range(len(header))]
    layout += [(column, part) for column, count in enumerate(parts) for part in range(1, count)]
    names = [_pieces(name)[0] for name in header]
    return (
        [f"{names[column]} (part {part + 1})" if part else names[column] for column, part in layout],
        (
            [row[column][part] if part < len(row[column]) else None for column, part in layout]
            for row in map(_split, body)
        ),
    )


def _split(row: list[Any]) -> list[list[Any]]:
    return [[value] if _fits_a_cell(value) else _pieces(str(value)) for value in row]


def _fits_a_cell(value: Any) -> bool:
    """Can a cell hold it as what it is? Excel keeps 15 digits of a number, and no time zone."""
    if isinstance(value, date):
        return getattr(value, "tzinfo", None) is None
    return value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15)


def _pieces(text: str) -> list[Any]:
    spelled = UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(spelled.encode("utf-16-le")) <= 2 * MAX_CELL:
        return [spelled]
    half = len(text) // 2
    return _pieces(text[:half]) + _pieces(text[half:])
