"""Annotators' names."""

import unicodedata

from spanloop.core.errors import InputError
from spanloop.core.label import EXISTING, ORACLE

MAX_NAME = 60


def annotator_name(typed: str) -> str:
    """Check a name, and tidy its spacing."""
    name = " ".join(unicodedata.normalize("NFC", typed).split()) if isinstance(typed, str) else ""
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(f"an annotator's name has 1 to {MAX_NAME} printable characters")
    if name.casefold() in (ORACLE, EXISTING):
        raise InputError(f"spanloop uses the annotator's name {name!r} itself")
    return name
