"""Whole documents, from folders, single files or tables. One that cannot be read does not stop the others."""

import os
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from spanloop.core.addresses import is_address, shown
from spanloop.core.errors import InputError
from spanloop.core.example import digest
from spanloop.core.phrases import counted
from spanloop.core.source import Source
from spanloop.data import formats, streams
from spanloop.data.columns import Columns
from spanloop.data.document_files import Opener, folder_files, is_folder, is_litter, local
from spanloop.data.document_text import EXTENSIONS, read_text, tidied
from spanloop.data.limits import MAX_CONTEXT, MAX_ID, MAX_NAME
from spanloop.data.origins import Readable, is_path, tables_of
from spanloop.data.paths import files, fixed_folder
from spanloop.data.report import Report
from spanloop.data.row import as_cell, checked_text, document_name
from spanloop.data.write import EXTENSIONS as TABLE_EXTENSIONS

NAME_CELLS = ("context_id", "id", "name", "title")
LONGEST_NAME = MAX_ID - MAX_NAME - 1  # A question's id holds its document's name and its own.


@dataclass(frozen=True)
class Document:
    name: str
    text: str = field(default="", repr=False)  # Empty if it has a fault.
    fault: str | None = None  # Why it could not be read.
    has_pages: bool = False
    scans: int = 0  # Pages that are pictures without text.
    columns: Mapping[str, object] | None = None  # The user's own, in a table of documents.

    @property
    def remark(self) -> str | None:
        """Say what is missing from the text, if anything is."""
        if self.scans:
            return f"{counted(self.scans, 'page')} without a text layer could not be read"
        return self.fault


def iter_documents(
    data: Readable | Source, report: Report, ignored: Collection[str] = ()
) -> Iterator[Document]:
    """Stream the documents, the unreadable ones too. `ignored` are paths of files that are no documents."""
    if is_path(data):
        data = Source((os.fspath(data),))
    found: Iterator[Document]
    if isinstance(data, Source) and not data.query:
        passed_over = {os.path.realpath(path) for path in (*ignored, *data.further_paths)}
        found = (one for path in data.paths for one in _at(path, data, passed_over, report))
    else:
        found = _in_table(data, report)
    texts: dict[str, str] = {}  # Their digests, by name.
    for document in found:
        name, text = plain_document_name(document.name), digest(document.text)
        if texts.get(name) == text and not document.fault:
            continue
        if texts.setdefault(name, text) != text and not document.fault:
            document = Document(name, fault="an earlier document has the same name")
        elif len(name) > LONGEST_NAME:
            document = Document(name, fault=f"its name is longer than the limit of {LONGEST_NAME} characters")
        if document.remark:
            report.documents.append(f"{'Left out ' if document.fault else ''}{name}: {document.remark}.")
        yield replace(document, name=name)
    if not texts:
        raise InputError(f"{data if isinstance(data, Source) else 'The data'}: there are no documents.")


def plain_document_name(name: str) -> str:
    """Spell a name the same on every system: macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", as_cell(name))


def _at(path: str, source: Source, passed_over: Collection[str], report: Report) -> Iterator[Document]:
    """Read what one of a source's paths means: a folder, documents' files, or tables."""
    if is_folder(path) or (is_address(path) and streams.extension(shown(path)) in EXTENSIONS):
        for name, opener in folder_files(path).items():
            if not is_litter(name) and os.path.realpath(os.path.join(path, name)) not in passed_over:
                yield _from_file(name, opener, report)
        return
    for match in files(Source((path,))):
        extension = streams.extension(match)
        if match != path and os.path.realpath(match) in passed_over:
            continue
        # A glob may also match pictures and the like, which are named as those in a folder are.
        if extension in EXTENSIONS or (match != path and extension not in TABLE_EXTENSIONS):
            name = os.path.relpath(match, fixed_folder(path)).replace(os.sep, "/")
            yield _from_file(name, local(match), report)
        else:
            yield from _in_table(Source((match,), source.columns), report)


def _from_file(name: str, opener: Opener, report: Report) -> Document:
    extension = streams.extension(name)
    if extension not in EXTENSIONS:
        return Document(name, fault="it is not a text, Markdown, PDF or DOCX file")
    with opener() as path:  # A download that fails stops the reading: the document itself may be sound.
        try:
            text, scans = read_text(path, report)
            text = checked_text(text, "text", MAX_CONTEXT)
        except ImportError:
            raise
        except Exception as error:  # On a damaged file, zipfile and lxml raise errors of any type.
            return Document(name, fault=formats.cause(error))
    report.saw_format(extension[1:].upper())
    return Document(name, text, has_pages=extension == ".pdf", scans=scans)


def _in_table(data: Readable | Source, report: Report) -> Iterator[Document]:
    given = data.columns if isinstance(data, Source) else {}
    columns = Columns(
        [("context",)], {ours: given[ours] for ours in ("id", "context", "context_id") if ours in given}
    )
    for table, read in tables_of(data):
        for row in read(columns, report):
            name = document_name(row.cells, ("id",) if "id" in given else NAME_CELLS)
            try:
                if row.fault:
                    raise InputError(row.fault)
                text = tidied(checked_text(row.cells.get("context"), "text", MAX_CONTEXT))
            except InputError as error:
                yield Document(name or f"{os.path.basename(table)}, {row.place}", fault=str(error))
            else:
                yield Document(name or f"d{digest(text)}", text, columns=columns.others(row.given) or None)
