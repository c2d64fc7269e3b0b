"""Making one question of the rows that share its id, such as those of two annotators."""

from collections.abc import Iterable
from dataclasses import replace

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.data.limits import MAX_APART, MAX_APART_TEXT
from spanloop.data.report import Report
from spanloop.data.spans import align


def merged(first: Example, repeat: Example, report: Report) -> Example:
    """Join the labels of two rows of one question. An answer counts for more than "no answer"."""
    if first.answers is None:
        return replace(first, answers=repeat.answers, aliases=first.aliases or repeat.aliases)
    if repeat.answers is None:
        return first
    report.disputed += bool(first.answers) != bool(repeat.answers)
    return replace(
        first,
        answers=tuple(dict.fromkeys(first.answers + repeat.answers)),
        aliases=tuple(dict.fromkeys(first.aliases + repeat.aliases)),
    )


def _on_context_of(first: Example, repeat: Example) -> Example:
    """Place a repeat's answers in the first row's context. The two rows' texts may differ only in space."""
    is_same = first.context == repeat.context
    if first.question.split() != repeat.question.split() or not (
        is_same or first.context.split() == repeat.context.split()
    ):
        raise InputError("duplicate id, on another question or context")
    if is_same or not repeat.answers:
        return repeat
    placed = (align(first.context, answer.text, answer.start).answers[0] for answer in repeat.answers)
    return replace(repeat, answers=tuple(placed))


class Merger:
    """Holds the latest examples back, since later rows may add to them. Of the others it knows the ids."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self.seen: dict[str, int | None] = {}  # By id. Where that is derived, the hash of its first row.
        self._older: dict[str, Example] = {}
        self._newer: dict[str, Example] = {}
        self._characters = 0  # In the newer ones.

    def add(self, example: Example, id_is_derived: bool) -> Iterable[Example]:
        """Take a row in. Returns the examples that are now complete. Raises InputError."""
        if example.id in self.seen:
            self._merge(example)
            return ()
        self.seen[example.id] = hash(example) if id_is_derived else None
        self._newer[example.id] = example
        self._characters += len(example.context)
        if len(self._newer) < MAX_APART and self._characters < MAX_APART_TEXT:
            return ()
        complete, self._older, self._newer, self._characters = self._older, self._newer, {}, 0
        return complete.values()

    def rest(self) -> list[Example]:
        return [*self._older.values(), *self._newer.values()]

    def _merge(self, repeat: Example) -> None:
        held = self._newer if repeat.id in self._newer else self._older
        if first := held.get(repeat.id):
            if first != repeat:
                held[repeat.id] = merged(first, _on_context_of(first, repeat), self._report)
        elif self.seen[repeat.id] is None:
            raise InputError("duplicate id; if its rows are answers to one question, sort the rows by id")
        elif self.seen[repeat.id] != hash(repeat):
            raise InputError(
                "a much earlier row has the same question and context but another label; "
                "put a question's answers on adjacent rows"
            )
        self._report.merged += 1
