"""The text of one document's file."""

import os
import re

from spanloop.core.errors import InputError
from spanloop.core.pages import PAGE_BREAK
from spanloop.data import pdf, streams, word
from spanloop.data.limits import MAX_CONTEXT, MAX_DOCUMENT
from spanloop.data.report import Report

TEXT_EXTENSIONS = (".txt", ".text", ".md", ".markdown")
EXTENSIONS = (*TEXT_EXTENSIONS, ".pdf", ".docx")
LINE_END = re.compile(r"\r\n?|[\f\v]")


def read_text(path: str, report: Report) -> tuple[str, int]:
    """Give a document's text, and how many of its pages are scans. Raises errors of any type."""
    extension, size = streams.extension(path), os.path.getsize(path)
    if not size:
        raise InputError("the file is empty")
    if size > MAX_DOCUMENT:
        raise InputError(f"it is larger than the limit of {MAX_DOCUMENT:,} bytes")
    if extension == ".pdf":
        pages, scans = pdf.read_pages(path)
        return PAGE_BREAK.join(map(tidied, pages)), scans
    if extension == ".docx":
        return tidied(word.read_text(path)), 0
    with streams.open_text(path, report) as file:
        return tidied(file.read(2 * MAX_CONTEXT + 2)), 0  # A line end may take two characters.


def tidied(text: str) -> str:
    """Make a text the same on whatever system it was saved, and keep form feeds for the pages of a PDF."""
    return LINE_END.sub("\n", text).replace("\x00", "").removeprefix("\ufeff")
