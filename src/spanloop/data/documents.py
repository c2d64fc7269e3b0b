"""Contexts that are kept apart from their questions: in a table, or as a folder of text files."""

import os
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.source import Source
from spanloop.data import formats, streams
from spanloop.data.columns import Columns
from spanloop.data.limits import MAX_CONTEXT
from spanloop.data.paths import files, files_below, is_saved_dataset
from spanloop.data.report import Report
from spanloop.data.row import as_text

TEXT_EXTENSIONS = (".txt", ".text", ".md", ".markdown")
# `columns` may name these in the questions' file, in the table of contexts, or in both.
SHARED_COLUMNS = ("context", "context_id")


class Documents:
    def __init__(self, location: str, given: Mapping[str, str], report: Report) -> None:
        self._location = location
        self._report = report
        # A document goes by several names, and a name that fits two documents is refused when it is used.
        self._paths: dict[str, set[str]] = defaultdict(set)
        self._texts: dict[str, set[str]] = defaultdict(set)
        for path in files(Source((location,))):
            if os.path.isdir(path) and not is_saved_dataset(path):
                self._add_folder(path)
            else:
                self._add_table(path, {name: given[name] for name in SHARED_COLUMNS if name in given})

    def find(self, cells: Mapping[str, Any]) -> str:
        """The text of the document that a row names."""
        value = cells.get("context_id", cells.get("context"))
        if value is None:
            raise InputError("it names no document")
        name = as_text(value).strip()
        if name not in self._texts and len(paths := self._paths.get(name, ())) == 1:
            self._texts[name] = {self._read(*paths)}
        texts = self._texts.get(name, ())
        if len(texts) == 1:
            return next(iter(texts))
        # A `context` cell may hold a passage after all, which no message quotes.
        named = f"document {name[:80]!r}" if "context_id" in cells else "the document that it names"
        problem = "is more than once" if texts or name in self._paths else "is not"
        raise InputError(f"{named} {problem} in {self._location}")

    def _add_folder(self, folder: str) -> None:
        names = [name for name in files_below(folder) if streams.extension(name) in TEXT_EXTENSIONS]
        if not names:
            raise InputError(f"{folder}: the folder holds no {', '.join(TEXT_EXTENSIONS)} files.")
        for name in names:
            for form in (name.replace(os.sep, "/"), os.path.basename(name)):
                for key in (form, os.path.splitext(form)[0]):
                    self._paths[key].add(os.path.join(folder, name))
        # A whole path is never ambiguous.
        self._paths.update({name: {os.path.join(folder, name)} for name in names})

    def _add_table(self, path: str, given: Mapping[str, str]) -> None:
        columns = Columns([("id", "context_id"), ("context",)], given, SHARED_COLUMNS)
        for row in formats.rows(path, columns, Report(encodings=self._report.encodings)):
            if row.fault or isinstance(row.cells.get("context"), list | dict):
                raise InputError(f"{path}, {row.place}: {row.fault or 'the context is not text'}.")
            # `id` may only number the rows, so a column that the user has named wins.
            named = "context_id" in given and "context_id" in row.cells
            for key in ("context_id",) if named else ("id", "context_id"):
                if key in row.cells:
                    self._texts[as_text(row.cells[key]).strip()].add(as_text(row.cells.get("context", "")))

    def _read(self, path: str) -> str:
        try:
            with streams.open_text(path, self._report) as file:
                return file.read(MAX_CONTEXT + 1)
        except (InputError, OSError, EOFError, UnicodeError) as error:
            raise InputError(f"{path}: {formats.cause(error)}") from None
