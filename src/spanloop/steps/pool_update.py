"""Make the ledger's pool match the files. A question is known by its text, as ids are often row numbers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from spanloop.core.example import Example, Question, digest, question_key
from spanloop.core.words import words
from spanloop.learner.copies import KnownPassage
from spanloop.learner.edits import Originals
from spanloop.ledger import Ledger, Transaction, pool
from spanloop.ledger.pool import Stored

Chunks = Callable[[], Iterator[Sequence[Example]]]


class PoolUpdate:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._sum = 0
        self.changes: Counter[str] = Counter()
        self.asked_in_files: set[int] = set()
        self.edits_of_asked: set[int] = set()  # Their keys. They are left out, so as not to be paid twice.

    @property
    def fingerprint(self) -> str:
        """A digest of the pool's content, in any order."""
        return digest(self._sum)

    def run(self, chunks: Chunks, progress: Callable[[int], None]) -> None:
        """Store these distinct questions a chunk at a time. If the run dies, the next finds what is left."""
        self._survey(chunks)
        done = 0
        for chunk in chunks():
            with self._ledger.write() as db:
                self._apply(db, chunk)
            progress(done := done + len(chunk))
        with self._ledger.write() as db:
            self._remove(db, list(self._leaving.values()))

    def _survey(self, chunks: Chunks) -> None:
        """Find the stored questions whose text has left the files, and free the ids that questions trade."""
        with self._ledger.read() as db:
            stored = pool.stored(db)
        self._by_key = {row.key: row for row in stored}
        self._kept_names = {row.name for row in stored if row.asked or row.from_feedback}
        absent, renamed = dict(self._by_key), []
        for chunk in chunks() if stored else ():
            for example in chunk:
                row = absent.pop(question_key(example), None)
                if row and not row.asked and row.name != self._name(example):
                    renamed.append(row.id)
        self._leaving = {row.name: row for row in absent.values() if not (row.asked or row.from_feedback)}
        with self._ledger.write() as db:
            pool.release_names(db, renamed)
            asked = pool.fetch(db, (row.id for row in absent.values() if row.asked))
        self._originals = Originals(map(pool.as_in_file, asked.values()))

    def _apply(self, db: Transaction, chunk: Sequence[Example]) -> None:
        former = pool.fetch(db, [self._leaving[e.id].id for e in chunk if e.id in self._leaving])
        new, changed, displaced, relabelled = [], {}, [], {}
        for example in chunk:
            version, row = pool.version(example), self._by_key.get(question_key(example))
            self._sum += version
            if row and row.asked:
                self.asked_in_files.add(row.id)
                if row.version != version:
                    relabelled[row.id] = example
                continue
            if not row and self._originals.of(example):
                self.edits_of_asked.add(question_key(example))
                continue
            name = self._name(example)
            if namesake := self._leaving.pop(name, None):
                # An edited question keeps its place in the pool, so that it is not taken for new data.
                if not row and namesake.id in former and _is_edit(former[namesake.id], example):
                    row = namesake
                    self.changes["updated"] += 1
                else:
                    displaced.append(namesake)
            named = example if name == example.id else replace(example, id=name)
            if not row:
                new.append(named)
            elif (row.name, row.version) != (name, version):
                changed[row.id] = named

        # People have labelled these, or may be reading them. Only their gold answers and columns may change.
        for question_id, question in pool.fetch(db, relabelled).items():
            example = replace(relabelled[question_id], id=question.id)
            if question == example.without_answers():
                changed[question_id] = example
        self._remove(db, displaced)
        pool.rewrite(db, changed)
        pool.add(db, new)
        if self._by_key:
            self.changes["new"] += len(new)

    def _remove(self, db: Transaction, rows: list[Stored]) -> None:
        pool.remove(db, [row.id for row in rows])
        self.changes["removed"] += len(rows)

    def _name(self, example: Example) -> str:
        """Choose an id that no question has which was asked, or came as feedback. People know those ids."""
        if example.id in self._kept_names:
            return pool.spare_name(example.id, question_key(example))
        return example.id


def _is_edit(before: Question, after: Example) -> bool:
    """Is a row under an old id the old question, edited? If not, the id is only being used again."""
    if before.context == after.context:
        return True
    resemblance = KnownPassage([Example(before.id, before.question, before.context)]).compare(
        words(after.context)
    )
    return resemblance is not None and resemblance.is_same_text
