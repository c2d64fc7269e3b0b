"""Tell a corrected row from a new question. In doubt it is new, since a dropped question is never asked."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from spanloop.core.example import Example, Question
from spanloop.core.words import words
from spanloop.learner.copies import NEARLY_ALL, CopyFinder, align, is_one_slip

_FIGURE = re.compile(r"((?<!\w)[-+\u2212])?([$€£¥₹]?) ?(\d(?:[\d.,]*\d)?) ?([%€]?)")


class Originals:
    """Finds the question that a row is an edit of."""

    def __init__(self, questions: Iterable[Question]) -> None:
        """The `questions` have the ids that their files gave them."""
        finder = CopyFinder(Example(q.id, q.question, q.context) for q in questions)

        @lru_cache(maxsize=8)  # Questions on one passage come together.
        def on_copies(context: str) -> list[Example]:
            copies = (known for known, resemblance in finder.resembling(context) if resemblance.is_same_text)
            return [example for known in copies for example in known.examples]

        self._on_copies = on_copies

    def of(self, row: Example) -> Question | None:
        return next(
            (one.without_answers() for one in self._on_copies(row.context) if _is_edit(one, row)), None
        )


def _is_edit(before: Example, after: Example) -> bool:
    """Do two rows on like passages ask the same? Under the same id they may differ more."""
    ours, theirs = words(before.question), words(after.question)
    if before.id == after.id:
        is_alike = len(ours) == len(theirs) and not align(ours, theirs)[1]
    else:
        is_alike = ours == theirs and _has_only_slips(before.context, after.context)
    return is_alike and _figures(before) == _figures(after)


def _has_only_slips(before: str, after: str) -> bool:
    """Do two passages differ only in typos, and in a few words more or less at their ends?"""
    ours, theirs = words(before), words(after)
    if min(len(ours), len(theirs)) < NEARLY_ALL * max(len(ours), len(theirs)):
        return False
    names = set(words(" ".join(word for word in f"{before} {after}".split() if word.istitle())))
    for _, start, stop, their_start, their_stop in SequenceMatcher(None, ours, theirs).get_opcodes():
        old, new = "".join(ours[start:stop]), "".join(theirs[their_start:their_stop])
        if not (old and new):
            is_harmless = start == their_start == 0 or (stop, their_stop) == (len(ours), len(theirs))
        else:  # Anna and Anne are two people.
            is_name = ours[start] in names and sorted(old) != sorted(new)
            is_harmless = old == new or (is_one_slip(old, new) and not is_name)
        if not is_harmless:
            return False
    return True


def _figures(row: Example) -> list[tuple[str, ...]]:
    """List the numbers with their signs and currencies, which `words` leaves out."""
    return _FIGURE.findall(unicodedata.normalize("NFKC", f"{row.question} {row.context}"))
