"""Move a span's edges to where a person would put them. Tokens often hold more or less than a word."""

import re
import unicodedata

CLOSERS = dict(zip("([{\uff08「『《", ")]}\uff09」』》", strict=True))  # By opener.
QUOTES = '"\u201c\u201d\u201e«»'  # Which of them opens and which closes differs between languages.
# Commas, stops and colons: Latin, Arabic, Devanagari, and Chinese and Japanese.
SEPARATORS = ",;:.\u060c\u061b\u0964\u3001\u3002\uff0c\uff1a\uff1b"
DASHES = "-\u2013\u2014"
JOINERS = "\u00ad\u200c\u200d"  # The soft hyphen, and the signs that part or join two letters.


def tidy(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Give a span whole words, and no stray punctuation at its edges. None: nothing else is in it."""
    while _is_inside_word(text, start):
        start -= 1
    while _is_inside_word(text, end):
        end += 1
    if not any(unicodedata.category(character)[0] in "LNS" for character in text[start:end]):
        return None
    while (trimmed := _trim_once(text, start, end)) != (start, end):
        start, end = trimmed
    for opener, closer in CLOSERS.items():  # As in "aspirin (100 mg", where the bracket follows at once.
        if text[end : end + 1] == closer and text.count(opener, start, end) > text.count(closer, start, end):
            end += 1
    if text[end : end + 1] in set(QUOTES) and _count_quotes(text[start:end]) % 2:
        end += 1
    return start, end


def _is_inside_word(text: str, place: int) -> bool:
    if not 0 < place < len(text):
        return False
    before, after = text[place - 1], text[place]
    if _is_mark(after):
        return not before.isspace()
    return (_is_spaced_letter(before) or (_is_mark(before) and before < "\u0e00")) and _is_spaced_letter(
        after
    )


def _is_spaced_letter(character: str) -> bool:
    """Is it of a script that parts words with spaces? Korean does not count: its words carry particles."""
    is_later_form = "\u1e00" <= character <= "\u1fff" or "\ufb00" <= character <= "\ufeff"  # As ế and ﬂ are.
    return character.isalpha() and (character < "\u0e00" or is_later_form)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or character in JOINERS


def _trim_once(text: str, start: int, end: int) -> tuple[int, int]:
    span = text[start:end]
    first, last = span[0], span[-1]
    # As in -$5, .45 or --force: it stands before a word, and not after one.
    is_sign = first in ".:!-\u2013" and not span[1:2].isspace() and not text[start - 1 : start].isalnum()
    if first.isspace() or (first in f"{SEPARATORS}{DASHES}!?" and not is_sign):
        return start + 1, end
    if last.isspace() or (last in SEPARATORS and not _ends_abbreviation(text, start, end)):
        return start, end - 1
    if last in DASHES and (span[-2:-1].isspace() or text[end : end + 1].isalnum()):  # Not "blood group A-".
        return start, end - 1
    if first in "([" and last in ")]" and re.fullmatch(r"[\d.,$€£ -]+", span[1:-1]):
        return start, end  # In accounts (1,200) is a loss, and [0, 1) is an interval.
    for opener, closer in CLOSERS.items():
        unclosed = span.count(opener) - span.count(closer)
        if (first, last) == (opener, closer) and closer not in span[:-1]:
            return start + 1, end - 1
        if first == closer or (first == opener and unclosed > 0):
            return start + 1, end
        if last == opener or (last == closer and unclosed < 0):
            return start, end - 1
    quotes = _count_quotes(span)
    if first in QUOTES and (quotes % 2 or (quotes == 2 and last in QUOTES)):
        return start + 1, end
    if last in QUOTES and quotes % 2 and not (last == '"' and span[-2].isdigit()):  # Not the inches of 27".
        return start, end - 1
    return start, end


def _count_quotes(span: str) -> int:
    return sum(map(span.count, QUOTES))


def _ends_abbreviation(text: str, start: int, end: int) -> bool:
    """Is it a stop as in "U.S.", or one after which the sentence goes on, as in "Acme Inc. and"?"""
    if text[end - 1] != "." or not text[end - 2 : end - 1].isalpha():
        return False
    is_initial = end - start >= 4 and text[end - 3] == "."
    following = text[end : end + 2]
    return is_initial or following[:1] == "," or (text[start].isupper() and following[1:].islower())
