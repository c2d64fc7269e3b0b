"""The text layer of a PDF."""

import re
import threading
from contextlib import closing

from spanloop.core.errors import InputError
from spanloop.data.limits import MAX_CONTEXT, MAX_PAGES

LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium joins the two lines, and marks the place so.
_ONE_AT_A_TIME = threading.Lock()  # PDFium must not be used from two threads at once.


def read_pages(path: str) -> tuple[list[str], int]:
    """Give each page's text, and count the pages that have a picture and no text."""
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
                    if not text.strip() and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                        scans += 1
                pages.append(LINE_END_HYPHEN.sub("-", text))
                characters += len(text)
                if characters > 2 * MAX_CONTEXT:
                    raise InputError(f"its text is longer than the limit of {MAX_CONTEXT:,} characters")
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("it is locked; save a copy without a password") from None
        raise InputError("it is damaged, or not a PDF") from None
    if not any(map(str.strip, pages)):
        raise InputError("it has no text layer; if it is a scan, run OCR on it first")
    return pages, scans
