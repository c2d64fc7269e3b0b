"""The text layer of a PDF."""

import re
import threading
from contextlib import closing
from typing import Any

from spanloop.core.errors import InputError
from spanloop.data.limits import MAX_CONTEXT, MAX_PAGES

LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium joins the two lines, and marks the place so.
STAMP = 200  # Characters. Signing tools and archives put a line or two of real text on a scan.
OUTLINES = 100  # So many drawn shapes on a page without text are most likely letters.
_ONE_AT_A_TIME = threading.Lock()  # PDFium must not be used from two threads at once.


def read_pages(path: str) -> tuple[list[str], int]:
    """Give each page's text, and count the pages that show more than their text says."""
    import pypdfium2 as pdfium

    pages: list[str] = []
    scans = characters = 0
    try:
        with _ONE_AT_A_TIME, open(path, "rb") as file, closing(pdfium.PdfDocument(file)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"it has more than the limit of {MAX_PAGES:,} pages")
            for number in range(len(document)):
                with closing(document[number]) as page:
                    text = page.get_textpage().get_text_range()
                    scans += _is_scan(page, text)
                pages.append(LINE_END_HYPHEN.sub("-", text))
                characters += len(text)
                if characters > 2 * MAX_CONTEXT:
                    raise InputError(f"its text is longer than the limit of {MAX_CONTEXT:,} characters")
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("it is locked; save a copy without a password") from None
        raise InputError("it is damaged, or not a PDF") from None
    if scans == len(pages) or not any(map(str.strip, pages)):
        raise InputError("it has no text layer; if it is a scan, run OCR on it first")
    return pages, scans


def _is_scan(page: Any, text: str) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    if len(text.strip()) > STAMP:
        return False
    boxes = [image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    if not text.strip():
        return bool(boxes) or sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) >= OUTLINES
    pictured = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(pictured > page.get_width() * page.get_height() / 2)
