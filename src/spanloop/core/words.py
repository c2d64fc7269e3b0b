"""A text's words, in a form that all copies of it share."""

import re
import string
import unicodedata

from spanloop.core.languages import UNSPACED

_ASCII_PUNCTUATION = str.maketrans(string.punctuation, " " * len(string.punctuation))
# Accents, once they are split off their letters, and characters that take no room.
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def words(text: str) -> list[str]:
    """Split a text into words, without regard to letter case, punctuation, accents or Unicode form."""
    if text.isascii():
        return text.lower().translate(_ASCII_PUNCTUATION).split()
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKD", text).casefold())
    return re.findall(r"[^\W_]+", UNSPACED.sub(r" \1 ", plain))


def phrases(text: list[str], length: int, step: int = 1) -> list[tuple[str, ...]]:
    """List the runs of so many words that start at every `step`th word."""
    return list(zip(*(text[offset::step] for offset in range(length)), strict=False))


def has_digit(word: str) -> bool:
    return not word.isalpha()
