"""Questions and their answers. The hashes here are stored in ledgers, so they must never change."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

TEST = "test"  # The name of the in-domain set that models are scored on.


@dataclass(frozen=True, slots=True)
class Question:
    """What a sampler or a model may see: it has no answer field."""

    id: str
    question: str
    context: str


@dataclass(frozen=True, slots=True)
class Answer:
    """A span of the context. Offsets count code points."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Example:
    """A question with its label: `answers` is None when unlabelled and () when unanswerable."""

    id: str
    question: str
    context: str
    answers: tuple[Answer, ...] | None = None
    # Further strings that count as right when scoring, though they are no span of the context.
    aliases: tuple[str, ...] = ()
    # The user's own columns. They travel with the question, and have no part in what it is.
    columns: Mapping[str, object] | None = field(default=None, compare=False, repr=False)
    # The name of the document that the context is, or is taken from, where that is known.
    document: str | None = field(default=None, compare=False, repr=False)

    @property
    def gold_texts(self) -> tuple[str, ...]:
        return (*(answer.text for answer in self.answers or ()), *self.aliases)

    def without_answers(self) -> Question:
        return Question(self.id, self.question, self.context)


def digest(*parts: object) -> str:
    """A short fingerprint that is the same in every process, unlike `hash`."""
    text = "\x1f".join(map(str, parts))
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def short_hash(*parts: object) -> int:
    """A digest as a number that fits a 64-bit column."""
    return int(digest(*parts)[:16], 16) >> 1


@lru_cache(maxsize=8)  # Questions on one passage come together.
def passage_key(context: str) -> int:
    """Identify a passage. Copies that differ only in letter case or spacing get the same key."""
    return short_hash("".join(context.casefold().split()))


def question_key(question: Question | Example) -> int:
    """Identify a question by its words and its passage, whatever its id."""
    return short_hash("".join(question.question.casefold().split()), passage_key(question.context))
