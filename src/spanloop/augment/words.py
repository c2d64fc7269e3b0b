"""Finds the words of a text that EDA may edit."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from spanloop.augment.vocabulary import NEGATIONS, NUMBERS, PROTECTED
from spanloop.core.example import Answer

# English letters between punctuation marks. "K-9", "isn't", "e.g." and other scripts do not match.
_WORD = re.compile(r"""[("'\[“‘]*([A-Za-z]+)[)"'\]”’.,;:!?]*""")
_ABBREVIATION = re.compile(r"\b([A-Z][a-z]{0,3}|[a-z]|vs)\.$")
_SENTENCE_ENDS = (".", "!", "?")
# The word after one of these belongs to it: "five days", "no fever", "how many".
_BINDING = NUMBERS | NEGATIONS | {"how"}


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    sentence: int
    movable: bool  # False for the capitalised first word of a sentence
    deletable: bool  # it can go with the space after it, leaving all punctuation in place

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def editable_words(text: str, answers: Iterable[Answer] = ()) -> list[Word]:
    in_answer = bytearray(len(text) + 1)
    for answer in answers:
        in_answer[answer.start : answer.end] = b"\1" * len(answer.text)
    chunks = list(re.finditer(r"\S+", text))
    # Capitals mark names and abbreviations, unless every word has them.
    capitals_matter = any(chunk[0].islower() for chunk in chunks)

    words = []
    sentence, previous = 0, None
    for chunk in chunks:
        opens = previous is None or _sentence_ends(text, previous, chunk)
        sentence += opens
        bound = previous is not None and _binds(previous[0])
        # The stop of "Dr." or "U.S." looks like the end of a sentence, but a name follows it.
        plain_opening = opens and (previous is None or not _ABBREVIATION.search(previous[0]))
        previous = chunk
        match = _WORD.fullmatch(text, *chunk.span())
        if (
            not match
            or bound
            or match[1].lower() in PROTECTED
            or any(in_answer[chunk.start() : chunk.end() + 1])
        ):
            continue
        word = match[1]
        movable = word.islower() or not capitals_matter
        if movable or (plain_opening and word.istitle()):
            deletable = (
                movable and word == chunk[0] and text.startswith(" ", chunk.end()) and chunk is not chunks[-1]
            )
            words.append(Word(word, match.start(1), sentence, movable, deletable))
    return words


def _sentence_ends(text: str, before: re.Match[str], after: re.Match[str]) -> bool:
    return before[0].rstrip("\"')]”’").endswith(_SENTENCE_ENDS) or "\n" in text[before.end() : after.start()]


def _binds(chunk: str) -> bool:
    chunk = chunk.lower().lstrip("\"'([“‘")
    return chunk in _BINDING or chunk[-1:].isdigit() or chunk.endswith(("n't", "n’t"))
