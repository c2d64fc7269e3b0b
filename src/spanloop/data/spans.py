"""Finding an answer in its context, and repairing offsets that were counted another way."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from spanloop.core.errors import InputError
from spanloop.core.example import Answer

# Thai, Lao, Burmese, Khmer, kana and Han: a word may end at any letter.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
# One character for one, so that offsets hold. Dotted I is the one letter that grows when lowered, and sigma
# the one that depends on its neighbours. Spreadsheets curl quotes and lengthen dashes as they are typed.
SAME = str.maketrans("İςΣ‘’“”–—", "iσσ''\"\"--")
NOT_FOUND = "the answer is not in its context"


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
    spans = _exact_spans(context, text) or _loose_spans(context, text)
    if not spans:
        raise InputError(NOT_FOUND)
    return _trimmed(context, *min(spans, key=lambda span: abs(span[0] - start)))


def _everywhere(context: str, text: str) -> Located:
    exact = _exact_spans(context, text)
    spans = [span for span in exact if _is_whole(context, *span)]
    if spans:
        return Located(tuple(Answer(text, start) for start, _ in spans), False)
    # "ash" means the word "Ash" rather than a part of "washed".
    loose = _loose_spans(context, text)
    if not loose and not exact:
        raise InputError(NOT_FOUND)
    return Located(tuple(_trimmed(context, *span) for span in loose or exact), bool(loose))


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


def _exact_spans(context: str, text: str) -> list[tuple[int, int]]:
    # Overlapping occurrences of a long text would take quadratic time to list.
    step = 1 if len(text) < 100 else len(text)
    spans = []
    start = context.find(text)
    while start >= 0:
        spans.append((start, start + len(text)))
        start = context.find(text, start + step)
    return spans


def _loose_spans(context: str, text: str) -> list[tuple[int, int]]:
    """Whole words that differ in case, space, quotes or how accents are stored, as retyped text does."""
    folded, wanted = (
        unicodedata.normalize("NFD", _lower(" ".join(part.split()))) for part in (context, text)
    )
    spans = _exact_spans(folded, wanted)
    if spans:
        # For each character of `folded`, where it came from.
        origin = [
            index
            for word in re.finditer(r"\S+", context)
            for index, character in enumerate(_lower(word[0]) + " ", word.start())
            for _ in unicodedata.normalize("NFD", character)
        ]
        spans = [(origin[a], origin[b - 1] + 1) for a, b in spans if origin[b] != origin[b - 1]]
    return [span for span in spans if _is_whole(context, *span)]


def _lower(text: str) -> str:
    return text.translate(SAME).lower()


def _squeezed(text: str) -> str:
    return _lower("".join(text.split()))


def _is_whole(context: str, start: int, end: int) -> bool:
    return not any(
        0 < edge < len(context) and _in_word(context[edge - 1]) and _in_word(context[edge])
        for edge in (start, end)
    )


def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" and not UNSPACED.match(character)


def _trimmed(context: str, start: int, end: int) -> Answer:
    text = context[start:end].lstrip()
    return Answer(text.rstrip(), min(end, len(context)) - len(text))
