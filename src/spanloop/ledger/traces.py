"""The hashes that are kept of an erased question, to know it again after an edit."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

from spanloop.core.example import Example, Question, digest, short_hash
from spanloop.core.words import has_digit, phrases, words

SKETCH = 64  # Hashes of one byte each, which is too little to tell what phrase gave one.


@dataclass(frozen=True)
class Trace:
    question: str  # A digest of its words.
    passage: str
    length: int  # The passage's words.
    numbers: str  # A short digest of the passage's numbers.
    question_gaps: list[int]  # See `_gaps`.
    passage_gaps: list[int]
    sketch: list[int]  # Two passages agree in about as many places as they share phrases (MinHash).

    @classmethod
    def of(cls, erased: Question | Example) -> "Trace":
        question, passage = words(erased.question), words(erased.context)
        return cls(
            question=digest(*question),
            passage=digest(*passage),
            length=len(passage),
            numbers=_numbers(passage),
            question_gaps=_gaps(question),
            passage_gaps=_gaps(passage),
            sketch=_sketch(passage),
        )

    def is_edited_as(self, namesake: "Trace") -> bool:
        """Is a question with the same id this one, edited? Another letter on the same form is not."""
        if self.question != namesake.question:
            return self.passage == namesake.passage and _one_word_apart(
                self.question_gaps, namesake.question_gaps
            )
        agreeing = sum(ours == theirs for ours, theirs in zip(self.sketch, namesake.sketch, strict=True))
        alike = self.numbers == namesake.numbers and agreeing >= SKETCH / 2
        return alike or _one_word_apart(self.passage_gaps, namesake.passage_gaps)


class Traces:
    """Knows erased questions again, in time that does not grow with their number."""

    def __init__(self) -> None:
        self._by_name: dict[int, list[Trace | None]] = defaultdict(list)
        self._questions: set[str] = set()
        self._passage_gaps: dict[tuple[str, str, int], set[int]] = defaultdict(set)

    def add(self, name_hash: int, trace: Trace | None) -> None:
        self._by_name[name_hash].append(trace)
        if trace:
            self._questions.add(trace.question)
            for length in (trace.length - 1, trace.length, trace.length + 1):
                self._passage_gaps[trace.question, trace.numbers, length].update(trace.passage_gaps)

    def has_name(self, name: str) -> bool:
        return short_hash(name) in self._by_name

    def recognise(self, example: Example) -> bool:
        """Is this an erased question: edited under its id, or under any id with one word changed at most?"""
        if namesakes := self._by_name.get(short_hash(example.id)):
            trace = Trace.of(example)
            # Ledger format 0001 kept no trace, so there the id is all that there is to go by.
            if any(erased is None or erased.is_edited_as(trace) for erased in namesakes):
                return True
        question = digest(*words(example.question))
        if question not in self._questions:
            return False
        passage = words(example.context)
        erased_gaps = self._passage_gaps.get((question, _numbers(passage), len(passage)))
        return erased_gaps is not None and not erased_gaps.isdisjoint(_gaps(passage))


def _gaps(text: list[str]) -> list[int]:
    """Hash a text once for each way to leave out one word or none. Texts one word apart share a hash."""
    before = list(accumulate(text, digest, initial=""))
    after = list(accumulate(reversed(text), digest, initial=""))[::-1]
    places = [(i, i) for i in range(len(text) + 1)] + [(i, i + 1) for i in range(len(text))]
    return sorted(short_hash(before[start], after[stop]) for start, stop in places)


def _one_word_apart(gaps: list[int], other_gaps: list[int]) -> bool:
    return not set(gaps).isdisjoint(other_gaps)


def _numbers(text: list[str]) -> str:
    return digest(*filter(has_digit, text))[:4]


def _sketch(text: list[str]) -> list[int]:
    pairs = [" ".join(phrase) for phrase in phrases(text, 2)]
    return [min((short_hash(turn, pair) for pair in pairs), default=0) % 256 for turn in range(SKETCH)]
