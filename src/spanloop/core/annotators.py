"""Annotators' names."""

import unicodedata
from collections.abc import Iterable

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


def person(name: str) -> str:
    """Give the key of a name's person. Names that differ only in letter case are one person."""
    return name.casefold()


class Spellings:
    """Gives each person one name: the spelling that came first."""

    def __init__(self, known: Iterable[str]) -> None:
        self._first: dict[str, str] = {}
        for name in known:
            self.of(name)

    def of(self, name: str) -> str:
        """Look a name up. One that is new becomes the person's spelling."""
        return self._first.setdefault(person(name), name)
