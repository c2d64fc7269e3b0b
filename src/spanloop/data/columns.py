"""Column names: ours, and the ones that files use for the same thing."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spanloop.core.errors import InputError
from spanloop.data.limits import MAX_USER_COLUMNS, MAX_USER_VALUE
from spanloop.data.row import ANSWERED_BY, SURROGATE, is_blank

# Our name -> the names that are understood, best first. Case, spaces and punctuation are ignored.
NAMES = {
    "id": ("id", "example_id", "question_id", "qid", "query_id", "qa_id", "uid", "uuid"),
    "question": ("question", "query", "question_text", "questions"),
    "context": ("context", "passage", "paragraph", "context_text", "passage_text", "document_text",
                "contexts", "text", "content", "document"),
    "context_id": ("context_id", "document_id", "doc_id", "passage_id", "document_name", "doc",
                   "file_name", "file", "document"),
    "answer": ("answer", "answer_text", "gold_answer", "answers.text"),
    "answers": ("answers",),
    "answer_start": ("answer_start", "answers.answer_start", "answer_starts", "start_char", "start"),
    "answer_end": ("answer_end",),  # not `end`: with `start`, that is often where a passage lies in its file
    "other_answers": ("other_answers",),
    "aliases": ("aliases",),
    "is_impossible": ("is_impossible", "unanswerable"),
}  # fmt: skip

# The further columns that `export` and `predict` write.
WRITTEN = {
    *("labelled_by", "labelled_at", "round", "split", "revision", "annotator", "people_needed", "not_for"),
    *("confidence", "needs_review", "fault", ANSWERED_BY),
}

Needs = Sequence[tuple[str, ...]]  # of each tuple, one column must be there


def plain_name(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).lower()) or str(name).strip()


def _can_be_kept(name: str, value: object) -> bool:
    if isinstance(value, float) and not math.isfinite(value):  # JSON has no infinity.
        return False
    text = f"{name}{value}"
    return len(text) <= MAX_USER_VALUE and "\x00" not in text and not SURROGATE.search(text)


@dataclass
class Columns:
    """Renames a file's columns to ours."""

    needs: Needs
    given: Mapping[str, str] = field(default_factory=dict)
    # Given names that a file need not have.
    optional: Sequence[str] = ()
    keeps_empty: bool = False  # An empty record counts as a row.
    _known: dict[tuple[str, ...], list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in self.given.keys() - NAMES.keys():
            raise InputError(f"columns: '{name}' is not one of ours, which are {', '.join(NAMES)}")

    def rename(self, header: Sequence[object]) -> list[str]:
        """Our name for each column; one that we do not know keeps its own, in lower case."""
        plain = [plain_name(name) for name in header]
        taken = {plain.index(plain_name(b)): a for a, b in self.given.items() if plain_name(b) in plain}
        for ours, names in NAMES.items():
            if ours not in taken.values() and (ours not in self.given or ours in self.optional):
                found = (plain.index(name) for name in map(plain_name, names) if name in plain)
                if (index := next((i for i in found if i not in taken), None)) is not None:
                    taken[index] = ours
        # SQuAD, flattened: beside a context and an offset, `text` is the answer.
        spare_text = "text" in plain and plain.index("text") not in taken
        if spare_text and {"answer", "answers", "answer_start"} & set(taken.values()) == {"answer_start"}:
            taken[plain.index("text")] = "answer"
        given = (str(name).strip().lower() for name in header)
        return [
            taken.get(i) or (f"{name} (unused)" if name in NAMES else name) for i, name in enumerate(given)
        ]

    def cells(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """A JSON object's values under our names."""
        pairs = zip(self._renamed(tuple(record)), record.values(), strict=True)
        return {name: value for name, value in pairs if not is_blank(value)}

    def others(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """Pick the user's own columns: short, plain values under names that mean nothing to spanloop."""
        renamed = self._renamed(tuple(record))
        if NAMES.keys() >= set(renamed):
            return {}
        is_ours = "revision" in record or ANSWERED_BY in record  # `export` or `predict` wrote the file.
        found = [
            (name, value if isinstance(value, int | float) else str(value))
            for ours, (name, value) in zip(renamed, record.items(), strict=True)
            if ours not in NAMES and not is_blank(value) and not isinstance(value, list | dict | bytes)
            if not (is_ours and name in WRITTEN)
        ]
        return {name: value for name, value in found[:MAX_USER_COLUMNS] if _can_be_kept(name, value)}

    def _renamed(self, keys: tuple[str, ...]) -> list[str]:
        if keys not in self._known:
            if len(self._known) > 1000:  # records whose keys all differ must not fill the memory
                self._known.clear()
            self._known[keys] = self.rename(keys)
        return self._known[keys]

    def missing(self, header: Sequence[object]) -> list[str]:
        names = set(self.rename(header))
        needs = [*self.needs, *((name,) for name in self.given if name not in self.optional)]
        return list(dict.fromkeys(need[0] for need in needs if names.isdisjoint(need)))

    def refuse_repeats(self, header: Sequence[object]) -> None:
        plain = [plain_name(name) for name in header]
        for name, ours in zip(plain, self.rename(header), strict=True):
            if ours in NAMES and plain.count(name) > 1:
                raise InputError(f"two columns hold the {ours}; rename or remove one")

    def error(self, header: Sequence[object]) -> InputError:
        """For a header from which a column is missing."""
        name = self.missing(header)[0]
        if name in self.given:
            return InputError(f"no column '{self.given[name]}', which `columns` names as the {name}")
        advice = f"Name it '{name}'"
        if name in ("question", "context", "context_id"):
            advice += f", or say which it is with `columns: {{{name}: NAME}}`"
        if name == "context" and "context_id" in self.rename(header):
            advice += ". If the questions only name their documents, say where those are with `contexts`"
        return InputError(f"no {name} column{self._listed(header)}. {advice}")

    def _listed(self, header: Iterable[object]) -> str:
        # What is not plainly a header may be a row of the user's text, which no message quotes.
        names = [str(name).strip() for name in header if not is_blank(name)]
        is_header = not NAMES.keys().isdisjoint(self.rename(names))
        return f" among {', '.join(names[:20])}" if is_header and max(map(len, names)) <= 30 else ""
