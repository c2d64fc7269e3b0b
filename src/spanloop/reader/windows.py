"""Tokenise questions and cut their contexts into overlapping windows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from spanloop.core.example import Answer, Example, Question

MAX_QUESTION_TOKENS = 64

# Letters of the scripts that put spaces between words: all that come before Thai.
_SPACED_LETTER = np.array([chr(code).isalpha() for code in range(0x0E00)] + [False])


@dataclass(frozen=True, slots=True)
class Context:
    text: str
    ids: np.ndarray
    offsets: np.ndarray  # [tokens, 2], in code points.

    def token_span(self, answer: Answer) -> tuple[int, int] | None:
        """The first and last token of an answer; None if the tokenizer drops all its characters."""
        first = int(np.searchsorted(self.offsets[:, 1], answer.start, side="right"))
        last = int(np.searchsorted(self.offsets[:, 0], answer.end, side="left")) - 1
        return (first, last) if first <= last else None

    def edges(self) -> np.ndarray:
        """[tokens, 2]: may an answer start, and may it end, at this token? Not inside a word."""
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
        letter = np.pad(_SPACED_LETTER[np.minimum(codes, len(_SPACED_LETTER) - 1)], 1)
        return ~(letter[self.offsets] & letter[self.offsets + 1])


@dataclass(frozen=True, slots=True)
class Window:
    ids: np.ndarray  # The whole input: question, a stretch of the context, special tokens.
    context_at: int  # Where in `ids` the stretch begins.
    first: int  # The stretch is the context's tokens from `first` up to `stop`.
    stop: int


@dataclass(frozen=True, slots=True)
class Tokenised:
    question: np.ndarray
    context: Context


class Windower:
    def __init__(self, tokenizer: Any, max_length: int) -> None:
        """`tokenizer` is of the library `tokenizers`: a transformers tokenizer's `backend_tokenizer`."""
        self._tokenizer = tokenizer
        self.max_length = max_length
        # A sample pair shows where this tokenizer puts its special tokens.
        pair = self._plain().encode("a", "a")
        ids, parts = np.array(pair.ids, dtype=np.int64), pair.sequence_ids
        question, context = ([i for i, part in enumerate(parts) if part == side] for side in (0, 1))
        self._prefix = ids[: question[0]]
        self._middle = ids[question[-1] + 1 : context[0]]
        self._suffix = ids[context[-1] + 1 :]
        self.context_type: int = pair.type_ids[context[0]]

    def tokenise(self, questions: Sequence[Question | Example]) -> list[Tokenised]:
        """Each context is tokenised once, however many questions it has."""
        texts = list(dict.fromkeys(question.context for question in questions))
        contexts = {
            text: Context(text, np.array(encoding.ids, dtype=np.int64), _pairs(encoding.offsets))
            for text, encoding in zip(texts, self._encode(texts), strict=True)
        }
        encodings = self._encode([question.question.strip() for question in questions])
        return [
            Tokenised(self._cap(encoding.ids), contexts[question.context])
            for question, encoding in zip(questions, encodings, strict=True)
        ]

    def windows(self, item: Tokenised, overlap: int) -> list[Window]:
        head = np.concatenate([self._prefix, item.question, self._middle])
        tokens = item.context.ids
        room = self.max_length - len(head) - len(self._suffix)
        overlap = min(overlap, room * 2 // 3)
        windows = []
        for first in range(0, max(len(tokens) - overlap, 1), room - overlap):
            stretch = tokens[first : first + room]
            ids = np.concatenate([head, stretch, self._suffix])
            windows.append(Window(ids, len(head), first, first + len(stretch)))
        return windows

    def _encode(self, texts: list[str]) -> list[Any]:
        return list(self._plain().encode_batch(texts, add_special_tokens=False))

    def _plain(self) -> Any:
        """Some checkpoints ship a tokenizer that truncates and pads, and transformers may switch that on."""
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        return self._tokenizer

    def _cap(self, ids: list[int]) -> np.ndarray:
        """Keep both ends of a long question: what it asks may come before or after the background."""
        half = min(MAX_QUESTION_TOKENS, self.max_length // 3) // 2
        return np.array(ids if len(ids) <= 2 * half else ids[:half] + ids[-half:], dtype=np.int64)


def _pairs(offsets: list[tuple[int, int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(offsets), dtype=np.int64, count=2 * len(offsets)).reshape(-1, 2)
