"""Annotators' names."""

import unicodedata

from spanloop.errors import InputError
from spanloop.labels import existing, oracle

MAX_NAME = 60


def annotator_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(f"an annotator's name has 1 to {MAX_NAME} printable characters")
    if name.casefold() in (oracle.ANNOTATOR, existing.ANNOTATOR):
        raise InputError(f"spanloop uses the annotator's name {name!r} itself")
    return name
