"""Tell a corrected row from a new question. In doubt it is new, since a dropped question is never asked."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from spanloop.core.example import Example, Question
from spanloop.core.languages import UNSPACED
from spanloop.core.words import has_digit, words
from spanloop.learner.copies import NEARLY_ALL, CopyFinder, align, is_one_slip

# A number with its sign and currency, or one in Chinese numerals.
_FIGURE = re.compile(
    r"(?:(?<!\w)[-+\u2212])?[$€£¥₹]? ?\d(?:[\d.,]*\d)? ?[%€]?|[零一二两三四五六七八九十百千万亿]+"
)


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
    figures, their_figures = sorted((_figures(before), _figures(after)), key=len)
    if before.id != after.id:
        return ours == theirs and figures == their_figures and _has_only_slips(before.context, after.context)
    same_question = set(ours) == set(theirs) or (len(ours) == len(theirs) and not align(ours, theirs)[1])
    return same_question and not Counter(figures) - Counter(their_figures)  # A cut may take some away.


def _has_only_slips(before: str, after: str) -> bool:
    """Do two passages differ only in typos, and in a few words more or less at their ends?"""
    ours, theirs = words(before), words(after)
    if min(len(ours), len(theirs)) < NEARLY_ALL * max(len(ours), len(theirs)):
        return False
    names = set(words(" ".join(word for word in f"{before} {after}".split() if word[0].isupper())))
    for _, start, stop, their_start, their_stop in SequenceMatcher(None, ours, theirs).get_opcodes():
        old, new = "".join(ours[start:stop]), "".join(theirs[their_start:their_stop])
        if not (old and new):
            is_harmless = start == their_start == 0 or (stop, their_stop) == (len(ours), len(theirs))
        else:  # One letter makes another name, another unit, or another Chinese word.
            is_unit = start > 0 and has_digit(ours[start - 1])
            is_exact = ours[start] in names or is_unit or UNSPACED.search(old)
            is_swap = sorted(old) == sorted(new)
            is_harmless = old == new or (is_one_slip(old, new) and (is_swap or not is_exact))
        if not is_harmless:
            return False
    return True


def _figures(row: Example) -> list[str]:
    """List the numbers with their signs and currencies, which `words` leaves out."""
    text = unicodedata.normalize("NFKC", f"{row.question} {row.context}")
    return [figure.replace(" ", "") for figure in _FIGURE.findall(text)]
