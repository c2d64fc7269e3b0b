"""The text of a Word document, as it reads with all tracked changes accepted."""

import re
import zipfile
from typing import Any

from spanloop.core.errors import InputError
from spanloop.data.limits import MAX_DOCUMENT

OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, the second copy of a text box, and a paragraph's settings, which list tab stops.
NOT_SHOWN = ("del", "moveFrom", "Fallback", "pPr")
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
STRICT = b"purl.oclc.org/ooxml"
TICK_BOXES = {"FE": "☑", "FD": "☒", "78": "☒", "FC": "✓", "A8": "☐", "6F": "☐", "71": "☐"}  # In Wingdings.
ABOVE = re.compile(r"/word/header\d*\.xml")
BELOW = re.compile(r"/word/(footnotes|endnotes|footer\d*)\.xml")


def read_text(path: str) -> str:
    """Give the headers, the body with its tables, and then the notes and footers."""
    import docx

    with open(path, "rb") as file:
        if file.read(4) == OLD_OR_LOCKED:
            raise InputError("it is locked, or an old Word file; save it as .docx without a password")
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_DOCUMENT:
                raise InputError(f"unpacked, it is larger than the limit of {MAX_DOCUMENT:,} bytes")
            if STRICT in archive.read("_rels/.rels"):
                raise InputError("it is in Word's Strict format; save it as an ordinary Word document")
        document = docx.Document(file)
    texts = [*_parts(document, ABOVE), _text(document.element.body), *_parts(document, BELOW)]
    return "\n\n".join(dict.fromkeys(text.strip() for text in texts if text.strip()))


def _parts(document: Any, names: re.Pattern[str]) -> list[str]:
    from docx.oxml import parse_xml

    parts = {part.partname: part for part in document.part.package.iter_parts()}
    return [_text(parse_xml(parts[name].blob)) for name in sorted(parts) if names.fullmatch(name)]


def _text(element: Any) -> str:
    """Walk the XML, since python-docx's own `text` omits insertions, content controls and text boxes."""
    tag = str(element.tag).rpartition("}")[2]
    if tag in NOT_SHOWN:
        return ""
    if tag == "r" and _is_hidden(element):
        return ""
    if tag == "sym":
        return TICK_BOXES.get(element.get(f"{WORD}char", "").upper()[-2:], "\ufffd")
    if tag == "t":
        return element.text or ""
    if tag in SIGNS:
        return SIGNS[tag]
    text = "".join(map(_text, element))
    if tag == "tc":  # A table's row is a line, with tabs between its cells.
        return text.strip() + "\t"
    if tag == "txbxContent":  # A text box stands apart from the sentence that it is anchored in.
        return "\n" + text
    if tag == "tr":
        return text.rstrip("\t") + "\n"
    return text + "\n" if tag == "p" else text


def _is_hidden(run: Any) -> bool:
    vanish = run.find(f"{WORD}rPr/{WORD}vanish")
    return vanish is not None and vanish.get(f"{WORD}val") not in ("0", "false", "off")
