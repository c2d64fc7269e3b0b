"""Make the ledger's pool match the files, without asking a question twice or touching a label's text.

A question is known first by its text and only then by its id, because ids are often row numbers that shift.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from spanloop.core.example import Example, Question, digest, question_key
from spanloop.ledger import Ledger, Transaction, pool

Chunks = Callable[[], Iterator[Sequence[Example]]]

ALIKE = 0.6  # The share of words that a text keeps through an edit.
REPEATED = "repeated and left out"


class PoolUpdate:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._sum = 0
        self.counts: Counter[str] = Counter()

    @property
    def fingerprint(self) -> str:
        """A digest of the pool's content, in any order."""
        return digest(self._sum)

    def run(self, chunks: Chunks, progress: Callable[[int], None]) -> None:
        """Store these distinct questions a chunk at a time. If the run dies, the next finds what is left."""
        self._match(chunks)
        done = 0
        for chunk in chunks():
            with self._ledger.write() as db:
                self._apply(db, chunk)
            progress(done := done + len(chunk))
        removed = [row.id for row in self._gone.values() if not row.asked]
        with self._ledger.write() as db:
            pool.remove(db, removed)
        self.counts["removed"] += len(removed)

    def _match(self, chunks: Chunks) -> None:
        """Find the stored questions whose text has left the files, and those that have another id now."""
        with self._ledger.read() as db:
            stored = pool.stored(db)
        self._by_key = {row.key: row for row in stored}
        self._asked_names = {row.name for row in stored if row.asked}
        self._gone = {row.name: row for row in stored}
        renamed = []
        for example in (example for chunk in chunks() for example in chunk) if stored else ():
            row = self._by_key.get(question_key(example))
            if row and self._gone.pop(row.name, None) and not row.asked and row.name != self._name(example):
                renamed.append(row.id)

        self._vanished: dict[str, list[Question]] = defaultdict(list)
        with self._ledger.write() as db:
            pool.release_names(db, renamed)
            for question in pool.fetch(db, (row.id for row in self._gone.values() if row.asked)).values():
                self._vanished[question.question].append(question)

    def _apply(self, db: Transaction, chunk: Sequence[Example]) -> None:
        former = pool.fetch(db, [self._gone[e.id].id for e in chunk if e.id in self._gone])
        asked: dict[int, Example] = {}
        new, changed, displaced = [], {}, []
        for example in chunk:
            version, key = pool.version(example), question_key(example)
            self._sum += version
            row, old = self._by_key.get(key), self._gone.get(example.id)
            if not row and self._was_asked(example):
                self.counts[REPEATED] += 1
                continue
            if not row and old and old.id in former and _is_edit(former[old.id], example):
                row = old
                self.counts["edited but kept as they were asked" if old.asked else "updated"] += 1
            if row and row.asked:
                if row.version != version:
                    asked[row.id] = example
                continue
            if old and not old.asked:
                del self._gone[example.id]
                if old is not row:
                    displaced.append(old.id)
            named = example if (name := self._name(example)) == example.id else replace(example, id=name)
            if not row:
                new.append(named)
            elif (row.name, row.version) != (named.id, version):
                changed[row.id] = named

        # Someone has labelled these, or may be reading them now. Only their gold answers may change.
        for question_id, question in pool.fetch(db, asked).items():
            example = replace(asked[question_id], id=question.id)
            if question == example.without_answers():
                changed[question_id] = example
        pool.remove(db, displaced)
        pool.rewrite(db, changed)
        pool.add(db, new)
        self.counts.update(removed=len(displaced), new=len(new) if self._by_key else 0)

    def _name(self, example: Example) -> str:
        """Choose an id that no asked question has. Files with those ids may be out for labelling."""
        return pool.spare_name(example) if example.id in self._asked_names else example.id

    def _was_asked(self, example: Example) -> bool:
        """Is this an asked question on an edited passage? Without an id column, an edit gives it a new id."""
        return any(
            before.id != example.id and _alike(before.context, example.context)
            for before in self._vanished.get(example.question, ())
        )


def _is_edit(before: Question, after: Example) -> bool:
    """Is it the same question, edited? If not, it is another under an id that was used before."""
    if before.question == after.question:
        return True
    return _alike(before.question, after.question) and _alike(before.context, after.context)


def _alike(first: str, second: str) -> bool:
    before, after = set(first.split()), set(second.split())
    return len(before & after) >= ALIKE * len(before | after)
