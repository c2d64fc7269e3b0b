"""Finding an answer in its context, and repairing offsets that were counted another way."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from spanloop.core.errors import InputError
from spanloop.core.example import Answer

# Thai, Lao, Burmese, Khmer, kana and Han: a word may end at any letter.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
# One character for one, so that offsets hold. Dotted I is the one letter that grows when lowered, and sigma
# the one that depends on its neighbours. Spreadsheets curl quotes and lengthen dashes as they are typed.
SAME = str.maketrans("İςΣ‘’“”–—", "iσσ''\"\"--")
SOFT_HYPHEN = "\xad"
INVISIBLE = SOFT_HYPHEN + "\u200b\u2060\ufeff"
HANGUL = re.compile("[\uac00-\ud7af]")
NOT_FOUND = "the answer is not in its context"
INSIDE_A_WORD = "the answer is not in its context, except as part of a longer word"


class Located(NamedTuple):
    answers: tuple[Answer, ...]
    repaired: bool


def locate(context: str, text: str | None, start: int | None = None, end: int | None = None) -> Located:
    """The spans of `context` that an answer means: one with `start`, else every occurrence.

    `end` is exclusive. Without `text`, `start` and `end` alone give the span. Raises InputError.
    """
    if text is None or not text.strip():
        if start is None or end is None:
            raise InputError("the answer has no text")
        if not 0 <= start < end <= len(context) or context[start:end].isspace():
            raise InputError(f"the answer's span {start}-{end} holds no text of the context")
        return Located((_trimmed(context, start, end),), False)
    if start is None or start < 0:  # -1 is what str.find gives the scripts that add offsets
        return _everywhere(context, text.strip())
    if context.startswith(text, start):
        return Located((_trimmed(context, start, start + len(text)),), False)
    return Located((_repair(context, text, start, end),), True)


def align(context: str, text: str | None, start: int | None = None, end: int | None = None) -> Located:
    """Find an answer that was taken from another copy of the text, whose lines break in other places.

    Every occurrence counts, however it is spaced. `start` only picks the nearest. Raises InputError.
    """
    if text is None or not text.strip():
        raise InputError("the answer has no text")
    # The other copy may have had its words divided at the ends of other lines.
    loose = _loose_spans(context, text) or _loose_spans(
        context.replace("-", SOFT_HYPHEN), text.replace("-", "")
    )
    # Whoever marked a long answer may have cut its first or last word. It does not match by chance.
    spans = _whole(context, loose) or (loose if len(text.split()) > 3 else [])
    same_case = [(a, b) for a, b in spans if context[a:b].split() == text.split()]
    spans = same_case or spans
    if not spans:
        return locate(context, text, start, end)
    if start is not None and start >= 0:
        spans = [min(spans, key=lambda span: abs(span[0] - start))]
    return Located(tuple(_trimmed(context, *span) for span in spans), False)


def _repair(context: str, text: str, start: int, end: int | None) -> Answer:
    for recounted in _recounted(context, start):
        if context.startswith(text, recounted):
            return _trimmed(context, recounted, recounted + len(text))

    end = start + len(text) if end is None else end
    # Label Studio gives a line end inside an answer as backslash-n.
    if _squeezed(context[start:end]) in {_squeezed(text), _squeezed(text.replace("\\n", ""))} - {""}:
        return _trimmed(context, start, end)

    start += len(text) - len(text.lstrip())
    text = text.strip()
    spans = exact_spans(context, text)
    if not _whole(context, spans):
        loose = _loose_spans(context, text)
        spans += _whole(context, loose)
        if not spans and len(text.split()) > 1:  # Whoever marked these words may have cut one of them.
            spans = loose
    if not spans:
        raise InputError(NOT_FOUND)
    return _trimmed(context, *min(spans, key=lambda span: abs(span[0] - start)))


def _everywhere(context: str, text: str) -> Located:
    exact = exact_spans(context, text)
    if spans := _whole(context, exact):
        return Located(tuple(Answer(text, start) for start, _ in spans), False)
    # "ash" means the word "Ash" rather than a part of "washed".
    if spans := _whole(context, _loose_spans(context, text)):
        # "A part" means "a part" rather than "apart".
        same_words = [(a, b) for a, b in spans if len(context[a:b].split()) == len(text.split())]
        return Located(tuple(_trimmed(context, *span) for span in same_words or spans), True)
    if starts := [start for start, end in exact if _may_part(context, start) and _may_part(context, end)]:
        return Located(tuple(Answer(text, start) for start in starts), False)
    raise InputError(INSIDE_A_WORD if exact else NOT_FOUND)


def _recounted(context: str, offset: int) -> Iterator[int]:
    """`offset` in code points, had it counted UTF-16 units, CRLF as one character, or UTF-8 bytes."""
    head = context[: 2 * offset]
    yield _code_points(head, "utf-16-le", 2 * offset)
    unix = head.replace("\r\n", "\n")
    for position in (offset, _code_points(unix, "utf-16-le", 2 * offset)):
        for line_end in re.finditer("\r\n", head):
            if line_end.start() >= position:
                break
            position += 1
        yield position
    yield _code_points(head, "utf-8", offset)


def _code_points(text: str, encoding: str, size: int) -> int:
    return len(text.encode(encoding, "replace")[:size].decode(encoding, "ignore"))


def exact_spans(context: str, text: str) -> list[tuple[int, int]]:
    # Overlapping occurrences of a long text would take quadratic time to list.
    step = 1 if len(text) < 100 else len(text)
    spans = []
    start = context.find(text)
    while start >= 0:
        spans.append((start, start + len(text)))
        start = context.find(text, start + step)
    return spans


def _loose_spans(context: str, text: str) -> list[tuple[int, int]]:
    """Find a text that differs in case, space, quotes, ligatures, soft hyphens or how accents are stored."""
    wanted = _folded(text)
    found = exact_spans(_folded(context), wanted) if wanted else []
    if not found:
        return []
    # For each character of the folded context, where it came from. The last stands before the first too.
    origin = [index for index, character in enumerate(context) for _ in _fold(character)] + [-1]
    return [
        (origin[start], origin[end - 1] + 1)
        for start, end in found
        if origin[start] != origin[start - 1] and origin[end] != origin[end - 1]
    ]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFD", "".join(map(_fold, text)))  # It puts a letter's accents in order.


@lru_cache(maxsize=1 << 16)
def _fold(character: str) -> str:
    if character in INVISIBLE:
        return ""
    return _squeezed(unicodedata.normalize("NFKD", character.translate(SAME)))


def _lower(text: str) -> str:
    return text.translate(SAME).lower()


def _squeezed(text: str) -> str:
    return _lower("".join(text.split()))


def _whole(context: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Keep the spans that cut no word."""
    return [span for span in spans if not (_cuts_word(context, span[0]) or _cuts_word(context, span[1]))]


def _cuts_word(context: str, edge: int) -> bool:
    return 0 < edge < len(context) and _in_word(context[edge - 1]) and _in_word(context[edge])


def _may_part(context: str, edge: int) -> bool:
    """May two words meet here? Units are joined to their numbers, and Korean particles to their nouns."""
    if not _cuts_word(context, edge):
        return True
    before, after = context[edge - 1], context[edge]
    return before.isdigit() != after.isdigit() or HANGUL.match(after) is not None


def _in_word(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LMN" or character == SOFT_HYPHEN
    return is_letter and not UNSPACED.match(character)


def _trimmed(context: str, start: int, end: int) -> Answer:
    text = context[start:end].lstrip()
    return Answer(text.rstrip(), min(end, len(context)) - len(text))
