"""Make the ledger's pool match the files, without asking a question twice or touching a label's text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from spanloop.example import Example, Question, digest, question_key
from spanloop.ledger import Ledger, Transaction, pool
from spanloop.ledger.forgetting import Forgotten

SAME_PASSAGE = 0.6  # The share of words that a passage keeps through an edit.


class PoolUpdate:
    def __init__(self, ledger: Ledger, forgotten: Forgotten) -> None:
        self._ledger = ledger
        self._forgotten = forgotten
        self.counts: Counter[str] = Counter()
        self._sum = 0

    @property
    def fingerprint(self) -> str:
        """Of the pool's content, in any order."""
        return digest(self._sum)

    def run(self, chunks: Callable[[], Iterator[Sequence[Example]]], progress: Callable[[int], None]) -> None:
        """Each chunk is committed by itself. If the run dies, the next one finds what is left to do."""
        with self._ledger.read() as db:
            self._stored = pool.stored(db)
        gone = dict(self._stored)
        for chunk in chunks() if gone else ():
            for example in chunk:
                gone.pop(example.id, None)
        # A question that only has another id now is not new: its row is kept and renamed.
        self._renamed = {row.key: row for row in gone.values() if not row.asked}
        self._keys = {row.key for name, row in self._stored.items() if row.asked or name not in gone}
        self._vanished: dict[str, list[Question]] = defaultdict(list)
        with self._ledger.read() as db:
            for question in pool.fetch(db, (row.id for row in gone.values() if row.asked)).values():
                self._vanished[question.question].append(question)

        done = 0
        for chunk in chunks():
            with self._ledger.write() as db:
                self._apply(db, chunk)
            progress(done := done + len(chunk))
        with self._ledger.write() as db:
            pool.remove(db, [row.id for row in self._renamed.values()])
        self.counts["removed"] += len(self._renamed)

    def _apply(self, db: Transaction, chunk: Sequence[Example]) -> None:
        new, changed, asked, repeats = [], {}, {}, []
        for example in chunk:
            version = pool.version(example)
            self._sum += version
            stored = self._stored.get(example.id)
            if stored and stored.version == version:
                continue
            if example in self._forgotten:
                continue
            if stored and stored.asked:
                asked[stored.id] = example
                continue
            key = question_key(example)
            if (key in self._keys and not (stored and stored.key == key)) or self._was_asked(example):
                self.counts["repeated and left out"] += 1
                repeats += [stored.id] if stored else []
                continue
            if stored:
                self._keys.discard(stored.key)
                self.counts["updated"] += 1
            self._keys.add(key)
            if stored := stored or self._renamed.pop(key, None):
                changed[stored.id] = example
            else:
                new.append(example)

        # Someone has labelled these, or may be reading them now. Only their gold answers may change.
        for question_id, question in pool.fetch(db, asked).items():
            if question == asked[question_id].without_answers():
                changed[question_id] = asked[question_id]
            else:
                self.counts["edited but kept as they were asked"] += 1
        pool.remove(db, repeats)
        pool.rewrite(db, changed)
        pool.add(db, new)
        if self._stored:
            self.counts["new"] += len(new)

    def _was_asked(self, example: Example) -> bool:
        """Without an id column, editing a passage gives all its questions new ids."""
        for question in self._vanished.get(example.question, ()):
            before, after = set(question.context.split()), set(example.context.split())
            if len(before & after) >= SAME_PASSAGE * len(before | after):
                return True
        return False
