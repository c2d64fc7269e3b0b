"""Rows that wait in a temporary file, because a table's header depends on all of them."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any


class Spool:
    """A table's body that can be read many times, one reading after another, and is never all in memory."""

    def __init__(self, file: IO[bytes], records: Iterable[Mapping[str, Any]]) -> None:
        self._file, self._rows = file, 0
        self._names: dict[str, None] = {}
        for record in records:
            self._names.update(dict.fromkeys(record))
            pickle.dump(record, file)
            self._rows += 1

    @property
    def header(self) -> list[str]:
        return list(self._names)

    def __iter__(self) -> Iterator[list[Any]]:
        self._file.seek(0)
        for _ in range(self._rows):
            record = pickle.load(self._file)
            yield [record.get(name) for name in self._names]
