"""EDA's four operations. Each proposes edits, so that answers can be moved by exactly what changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from spanloop.augment.vocabulary import STOP_WORDS
from spanloop.augment.wordnet import is_english, synonyms
from spanloop.augment.words import Word, editable_words
from spanloop.core.example import Answer
from spanloop.core.spec import Operation

_ENGLISH_SHARE = 0.6


def needs_wordnet(operations: Iterable[str]) -> bool:
    return not {"synonym", "insert"}.isdisjoint(operations)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Editor:
    """Makes variants of one text, leaving its answers alone."""

    def __init__(self, text: str, alpha: float, answers: Sequence[Answer] = ()) -> None:
        self._text, self._alpha, self._answers = text, alpha, answers
        self._count = max(1, int(alpha * len(text.split())))
        self._words = editable_words(text, answers)
        # WordNet takes shorter words for abbreviations.
        self._long = [word for word in self._words if len(word.text) > 2]
        # The paper edits single sentences. Staying within them keeps a passage's facts apart.
        self._movable: dict[int, list[Word]] = defaultdict(list)
        for word in self._words:
            if word.movable:
                self._movable[word.sentence].append(word)

    def reads_as_english(self) -> bool:
        """It takes most of the words, since WordNet also knows German "die" and French "chat"."""
        return sum(is_english(word.text.lower()) for word in self._long) >= _ENGLISH_SHARE * len(self._long)

    def variant(self, operation: Operation, rng: Random) -> tuple[str, tuple[Answer, ...]]:
        """The edited text, which may equal the original, and the answers at their new offsets."""
        propose = {
            "synonym": self._synonym,
            "insert": self._insert,
            "swap": self._swap,
            "delete": self._delete,
        }
        edits = sorted(propose[operation](rng))
        pieces, done = [], 0
        for edit in edits:
            pieces += [self._text[done : edit.start], edit.text]
            done = edit.end
        return "".join([*pieces, self._text[done:]]), tuple(_moved(answer, edits) for answer in self._answers)

    @cached_property
    def _with_synonyms(self) -> list[Word]:
        return [word for word in self._long if word.text.lower() not in STOP_WORDS and synonyms(word.text)]

    def _synonym(self, rng: Random) -> list[Edit]:
        chosen = rng.sample(self._with_synonyms, min(self._count, len(self._with_synonyms)))
        return [Edit(word.start, word.end, _cased(rng.choice(synonyms(word.text)), word)) for word in chosen]

    def _insert(self, rng: Random) -> list[Edit]:
        sources = [word for word in self._with_synonyms if word.sentence in self._movable]
        edits = []
        for source in rng.choices(sources, k=self._count) if sources else ():
            place = rng.choice(self._movable[source.sentence])
            edits.append(
                Edit(place.start, place.start, _cased(rng.choice(synonyms(source.text)), place) + " ")
            )
        return edits

    def _swap(self, rng: Random) -> list[Edit]:
        words = [word for sentence in self._movable.values() if len(sentence) > 1 for word in sentence]
        now: dict[Word, str] = {}
        for word in rng.choices(words, k=self._count) if words else ():
            other = next(pick for pick in rng.sample(self._movable[word.sentence], 2) if pick is not word)
            now[word], now[other] = now.get(other, other.text), now.get(word, word.text)
        return [Edit(word.start, word.end, text) for word, text in now.items()]

    def _delete(self, rng: Random) -> list[Edit]:
        words = [word for word in self._words if word.deletable]
        # At least one, or most variants of a short question would be the question itself.
        chosen = [word for word in words if rng.random() < self._alpha] or rng.sample(
            words, min(1, len(words))
        )
        return [Edit(word.start, word.end + 1, "") for word in chosen]


def _cased(text: str, like: Word) -> str:
    if like.text.istitle():
        return text.capitalize()
    return text.upper() if like.text.isupper() else text


def _moved(answer: Answer, edits: list[Edit]) -> Answer:
    growth = sum(len(edit.text) - (edit.end - edit.start) for edit in edits if edit.end <= answer.start)
    return Answer(answer.text, answer.start + growth)
