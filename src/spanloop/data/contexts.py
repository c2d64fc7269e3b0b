"""Contexts that are kept apart from their questions: in a table, or as a folder of text files."""

import os
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from spanloop.core.addresses import shown
from spanloop.core.errors import InputError
from spanloop.core.source import Source
from spanloop.data import formats, streams
from spanloop.data.columns import Columns
from spanloop.data.document_files import Opener, folder_files, is_folder
from spanloop.data.document_text import TEXT_EXTENSIONS
from spanloop.data.limits import MAX_CONTEXT
from spanloop.data.paths import files
from spanloop.data.report import Report
from spanloop.data.row import as_cell, as_text, document_name

# `columns` may name these in the questions' file, in the table of contexts, or in both.
SHARED_COLUMNS = ("context", "context_id")


class Contexts:
    def __init__(self, location: str, given: Mapping[str, str], report: Report) -> None:
        self._location = shown(location)
        self._report = report
        # A document goes by several names, and a name that fits two documents is refused when it is used.
        self._files: dict[str, dict[str, Opener]] = defaultdict(dict)  # Each by its full name.
        self._texts: dict[str, set[str]] = defaultdict(set)
        for path in files(Source((location,))):
            if is_folder(path):
                self._add_folder(path)
            else:
                self._add_table(path, {name: given[name] for name in SHARED_COLUMNS if name in given})

    def find(self, cells: Mapping[str, Any]) -> str:
        """The text of the document that a row names."""
        value = cells.get("context_id", cells.get("context"))
        if value is None:
            raise InputError("it names no document")
        name = as_text(value).strip()
        if name not in self._texts and len(found := self._files.get(name, {})) == 1:
            self._texts[name] = {self._read(*file) for file in found.items()}
        texts = self._texts.get(name, ())
        if len(texts) == 1:
            return next(iter(texts))
        # A `context` cell may hold a passage after all, which no message quotes.
        named = f"document {name[:80]!r}" if "context_id" in cells else "the document that it names"
        problem = "is more than once" if texts or name in self._files else "is not"
        raise InputError(f"{named} {problem} in {self._location}")

    def full_name(self, cells: Mapping[str, Any]) -> str | None:
        """Give the one name of the document that a row names in any of its ways."""
        name = document_name(cells, ("context_id", "context"))
        return as_cell(next(iter(self._files[name]))) if name in self._files else name

    def _add_folder(self, folder: str) -> None:
        found = {
            name: opener
            for name, opener in folder_files(folder).items()
            if streams.extension(name) in TEXT_EXTENSIONS
        }
        if not found:
            raise InputError(f"{shown(folder)}: the folder holds no {', '.join(TEXT_EXTENSIONS)} files.")
        for name, opener in found.items():
            for form in (name, os.path.basename(name)):
                for key in (form, os.path.splitext(form)[0]):
                    self._files[key][name] = opener
        # A whole path is never ambiguous.
        self._files.update({name: {name: opener} for name, opener in found.items()})

    def _add_table(self, path: str, given: Mapping[str, str]) -> None:
        columns = Columns([("id", "context_id"), ("context",)], given, SHARED_COLUMNS)
        for row in formats.rows(path, columns, Report(encodings=self._report.encodings)):
            if row.fault or isinstance(row.cells.get("context"), list | dict):
                raise InputError(f"{shown(path)}, {row.place}: {row.fault or 'the context is not text'}.")
            # `id` may only number the rows, so a column that the user has named wins.
            named = "context_id" in given and "context_id" in row.cells
            for key in ("context_id",) if named else ("id", "context_id"):
                if key in row.cells:
                    self._texts[as_text(row.cells[key]).strip()].add(as_text(row.cells.get("context", "")))

    def _read(self, name: str, opener: Opener) -> str:
        try:
            with opener() as path, streams.open_text(path, self._report) as file:
                return file.read(MAX_CONTEXT + 1)
        except (InputError, OSError, EOFError, UnicodeError) as error:
            raise InputError(f"{os.path.join(self._location, name)}: {formats.cause(error)}") from None
