"""Group questions by their documents, so that a test set can take whole ones."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from spanloop.config import Holdout
from spanloop.core.columns import cell_named
from spanloop.core.errors import InputError
from spanloop.core.example import Example, short_hash

# Unless the user asks for it, documents are held out only if there are so many, and none has over this share
# of the questions. Else the test set would speak for one document, or take most of the pool.
FEWEST, LARGEST_SHARE = 10, 1 / 3


def document_of(example: Example, holdout: Holdout) -> str | None:
    return example.document if holdout.column is None else cell_named(example.columns, holdout.column)


class Documents:
    """Which document each question of a pool is from, as numbers."""

    def __init__(self, named: Iterable[tuple[int, str]]) -> None:
        """`named` has the ids, in rising order, of the questions whose document is known, with its name."""
        flat = np.fromiter(chain.from_iterable((i, short_hash(name)) for i, name in named), dtype=np.int64)
        self._ids, self._keys = flat[0::2], flat[1::2]

    def check_column(self, holdout: Holdout, test_file: Sequence[Example]) -> None:
        """Raise if the pool or the test file lacks the user's column. Nothing would be held out then."""
        lacks_in_test = bool(test_file) and not any(document_of(example, holdout) for example in test_file)
        if holdout.column and (not len(self._ids) or lacks_in_test):
            whose = "the test file's" if len(self._ids) else "the pool's"
            raise InputError(
                f"holdout.by names the column {holdout.column!r}, which is none of {whose} own columns. "
                "For a `title` or a `context_id`, write `by: document`."
            )

    def groups(self, ids: np.ndarray, passages: np.ndarray) -> np.ndarray:
        """Give each question's document, or its passage where it has none."""
        known, groups = np.isin(ids, self._ids), passages.copy()
        groups[known] = self._keys[np.searchsorted(self._ids, ids[known])]
        return groups

    def questions_with(self, ids: Iterable[int], names: Iterable[str | None] = ()) -> set[int]:
        """Find all questions of the documents that these questions are from, and of the named ones."""
        keys = [*self._keys[np.isin(self._ids, list(ids))], *(short_hash(name) for name in names if name)]
        return set(self._ids[np.isin(self._keys, np.array(keys, dtype=np.int64))].tolist())

    def are_held_out(self, holdout: Holdout, ids: np.ndarray, passages: np.ndarray) -> bool:
        """Should a test set of these questions take whole documents?"""
        is_known = bool(np.isin(ids, self._ids).any())
        if holdout.by != "auto" or not is_known:
            return holdout.names_documents and is_known
        sizes = np.unique(self.groups(ids, passages), return_counts=True)[1]
        return bool(len(sizes) >= FEWEST and sizes.max() <= LARGEST_SHARE * len(ids))
