"""Tell a near copy of a passage from another letter on the same form. docs/campaigns.md has the rule."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from spanloop.core.example import Example
from spanloop.core.words import has_digit, phrases, words

PHRASE = 3  # Passages are looked up by runs of so many words.
AROUND = 5  # An answer stands in another passage if it has so many of the same words on each side.
FEW = 3  # What more passages than this have in common is a form's boilerplate.
SHARED = 0.5  # Of the shorter passage's words. A copy has so many, or else it has an answer.
# Sentences on one subject share a few words by chance. Below so many, a copy needs nearly all.
BY_CHANCE, NEARLY_ALL = 10, 0.8
TYPO = 0.75  # Of a word's letters, a typo keeps so many.


@dataclass(frozen=True)
class Resemblance:
    """How a passage compares with a known one, word by word."""

    overlaps: bool  # They share much of the shorter one.
    replaced: int  # The places where they say different things. Typos, cuts and insertions do not count.
    answer_stands: bool  # An answer of the known passage is in the other, with the words around it.
    answer_replaced: bool  # The other has something else in an answer's place.

    @property
    def is_same_text(self) -> bool:
        return not self.replaced and (self.overlaps or self.answer_stands)

    @property
    def is_copy(self) -> bool:
        return self.is_same_text or (self.answer_stands and not self.answer_replaced and self.replaced == 1)

    @property
    def is_suspect(self) -> bool:
        """Is it a copy, unless there are so many like it that they must come from one form?"""
        one_change = self.replaced == 1 and self.overlaps
        return not self.answer_replaced and (self.answer_stands or one_change)


class KnownPassage:
    """A passage with the questions on it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.words = words(examples[0].context)

    @cached_property
    def _phrases(self) -> set[tuple[str, ...]]:
        return set(phrases(self.words, PHRASE))

    @cached_property
    def _answers(self) -> list[tuple[int, int]]:
        """The first word of each answer, and the word after its last."""
        spans = []
        for example in self.examples:
            for answer in example.answers or ():
                stop = len(words(example.context[: answer.end]))
                spans.append((max(stop - len(words(answer.text)), 0), stop))
        return spans

    @cached_property
    def _answer_phrases(self) -> list[str]:
        return [_line(self.words[max(first - AROUND, 0) : stop + AROUND]) for first, stop in self._answers]

    def compare(self, other: list[str]) -> Resemblance | None:
        """Compare another passage's words with these. None: they plainly have too little in common."""
        line, shorter = _line(other), max(min(len(self.words), len(other)), 1)
        stands = any(phrase in line for phrase in self._answer_phrases)
        if (
            not stands
            and len(self._phrases.intersection(phrases(other, PHRASE))) + PHRASE < shorter * SHARED / 2
        ):
            return None
        shared, replaced = align(self.words, other)
        hit = any(start < stop and first < end for start, end in replaced for first, stop in self._answers)
        overlaps = shared >= shorter * (SHARED if shared >= BY_CHANCE else NEARLY_ALL)
        return Resemblance(overlaps, len(replaced), stands, hit)


class CopyFinder:
    """Finds the known passages that another resembles, in time that does not grow with their number."""

    def __init__(self, examples: Iterable[Example]) -> None:
        by_context = defaultdict(list)
        for example in examples:
            by_context[example.context].append(example)
        passages = [KnownPassage(on_context) for on_context in by_context.values()]
        self._by_letters: dict[str, list[KnownPassage]] = defaultdict(list)
        for passage in passages:
            self._by_letters["".join(passage.words)].append(passage)
        distinct = {
            letters: set(phrases(same[0].words, PHRASE)) for letters, same in self._by_letters.items()
        }
        counts = Counter(phrase for of_passage in distinct.values() for phrase in of_passage)
        # Boilerplate would make every letter of a form a candidate for every other.
        self._by_phrase: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for letters, of_passage in distinct.items():
            for phrase in [phrase for phrase in of_passage if counts[phrase] <= FEW] or of_passage:
                if len(self._by_phrase[phrase]) < FEW:
                    self._by_phrase[phrase].append(letters)

    def resembling(self, context: str) -> Iterator[tuple[KnownPassage, Resemblance]]:
        if not self._by_letters:
            return
        other = words(context)
        letters = "".join(other)
        for passage in self._by_letters.get(letters, ()):
            yield passage, Resemblance(True, 0, answer_stands=False, answer_replaced=False)
        # In a long passage, phrases that lie end to end are enough to find a copy.
        found = filter(self._by_phrase.__contains__, phrases(other, PHRASE, PHRASE if len(other) > 30 else 1))
        hits = Counter(known for phrase in found for known in self._by_phrase[phrase] if known != letters)
        for known, _ in hits.most_common(FEW):
            for passage in self._by_letters[known]:
                if resemblance := passage.compare(other):
                    yield passage, resemblance


def align(ours: list[str], theirs: list[str]) -> tuple[int, list[tuple[int, int]]]:
    """Count the words that two texts share, and find the stretches of ours that theirs replaces."""
    shared, replaced = 0, []
    for kind, start, stop, their_start, their_stop in SequenceMatcher(None, ours, theirs).get_opcodes():
        before, after = ours[start:stop], theirs[their_start:their_stop]
        if kind == "equal" or (kind == "replace" and _is_typo(before, after)):
            shared += len(before)
        elif kind == "replace":
            cut_at_start = start == their_start == 0 and _is_cut_word(before, after, at_start=True)
            at_end = (stop, their_stop) == (len(ours), len(theirs))
            if not (cut_at_start or (at_end and _is_cut_word(before, after, at_start=False))):
                replaced.append((start, stop))
    return shared, replaced


def _is_cut_word(before: list[str], after: list[str], at_start: bool) -> bool:
    """Is one side just the piece of a word that a cut has left of the other side?"""
    short, long = sorted((before, after), key=lambda side: len("".join(side)))
    if len(short) > 1 or (len(long) == 1 and has_digit(short[0])):
        return False
    return long[-1].endswith(short[0]) if at_start else long[0].startswith(short[0])


def _is_typo(before: list[str], after: list[str]) -> bool:
    """Do a few words differ only as a slip of the finger would make them? Another number is no slip."""
    ours, theirs = "".join(before), "".join(after)
    if any(map(has_digit, before + after)):
        return ours == theirs and re.findall(r"\d+", " ".join(before)) == re.findall(r"\d+", " ".join(after))
    if ours == theirs:
        return True
    if max(len(before), len(after)) > 3:
        return False
    if len(before) == len(after) and min(map(len, before)) > 1 and all(map(is_one_slip, before, after)):
        return True
    return is_one_slip(ours, theirs) or SequenceMatcher(None, ours, theirs).ratio() >= TYPO


def is_one_slip(word: str, other: str) -> bool:
    """Do they differ in one letter that is added, dropped or mistyped, or in the order of two?"""
    same = next((i for i, letter in enumerate(word) if other[i : i + 1] != letter), len(word))
    ours, theirs = word[same:], other[same:]
    swapped = ours[1::-1] + ours[2:]
    return theirs in (ours[1:], swapped) or theirs[1:] in (ours, ours[1:])


def _line(text: list[str]) -> str:
    return f" {' '.join(text)} "
