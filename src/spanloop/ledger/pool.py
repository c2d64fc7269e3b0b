"""The pool's questions."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
from sqlalchemy import Column, Text, bindparam, cast, delete, func, insert, select, update

from spanloop.core.columns import cell_named
from spanloop.core.example import Example, Question, digest, passage_key, question_key, short_hash
from spanloop.ledger import contexts as context_table
from spanloop.ledger.database import Transaction
from spanloop.ledger.labels import answers_from_json, answers_to_json
from spanloop.ledger.schema import contexts, departed, forgotten, gold, questions

_context_digest = lru_cache(maxsize=8)(digest)  # Questions on one passage come together.


class Stored(NamedTuple):
    id: int
    name: str
    version: int
    key: int
    asked: bool
    from_feedback: bool | None


class QuestionRef(NamedTuple):
    """A question as it was worded at some time. An edit keeps its id, and changes its key."""

    id: int
    key: int


Whereabouts = Literal["free", "asked", "held", "gone", "erased"]


def version(example: Example) -> int:
    answers = None if example.answers is None else answers_to_json(example.answers)
    own = filter(None, (example.columns, example.document))
    return short_hash(example.question, _context_digest(example.context), answers, example.aliases, *own)


def spare_name(name: str, key: int) -> str:
    """Make an id that only one question has, for where several share the id of their files."""
    return f"{name}~{digest(key)[:8]}"


def file_name(name: str, key: int) -> str:
    """Undo `spare_name`, if that made this id."""
    return name.removesuffix(spare_name("", key))


def as_in_file(question: Question) -> Question:
    """Give a stored question the id that its file gave it."""
    return Question(file_name(question.id, question_key(question)), question.question, question.context)


def rename(db: Transaction, question_id: int, name: str) -> None:
    db.execute(update(questions).where(questions.c.id == question_id).values(name=name))


def stored(db: Transaction) -> list[Stored]:
    columns = [questions.c[name] for name in Stored._fields]
    return [Stored(*row) for row in db.execute(select(*columns).where(questions.c.campaign == db.campaign))]


def release_names(db: Transaction, ids: Sequence[int]) -> None:
    """Free the ids that these questions have in the user's files, so that others can take them."""
    for chunk in _chunks(ids):
        unnamed = "\x1f" + cast(questions.c.id, Text)
        db.execute(update(questions).where(questions.c.id.in_(chunk)).values(name=unnamed))


def add(db: Transaction, examples: Sequence[Example], from_feedback: bool = False) -> None:
    """Add questions to the pool. One that was in it before gets its old id, and so its old place."""
    if not examples:
        return
    common: dict[str, Any] = {
        "campaign": db.campaign,
        "asked": False,
        "held": False,
        "from_feedback": from_feedback,
    }
    rows = [row | common for row in _texts(db, examples)]
    old_ids = _take_departed(db, [row["key"] for row in rows])
    before = last_id(db)
    if returning := [row | {"id": old_ids[row["key"]]} for row in rows if row["key"] in old_ids]:
        db.execute(insert(questions), returning)
    if new := [row for row in rows if row["key"] not in old_ids]:
        db.execute(insert(questions), new)
    added = db.execute(
        select(questions.c.key, questions.c.id, questions.c.campaign).where(questions.c.id > before)
    )
    ids = old_ids | {key: question_id for key, question_id, campaign in added if campaign == db.campaign}
    _set_gold(
        db, {ids[row["key"]]: example for row, example in zip(rows, examples, strict=True)}, replace=False
    )


def _take_departed(db: Transaction, keys: Sequence[int]) -> dict[int, int]:
    """Find the old ids of those questions that had left the pool, by key."""
    old_ids: dict[int, int] = {}
    ours = departed.c.campaign == db.campaign
    if db.execute(select(departed.c.key).where(ours).limit(1)).first():
        for chunk in _chunks(keys):
            taken = delete(departed).where(ours, departed.c.key.in_(chunk))
            rows = db.execute(taken.returning(departed.c.key, departed.c.question_id))
            old_ids |= {row.key: row.question_id for row in rows}
    return old_ids


def rewrite(db: Transaction, examples: Mapping[int, Example]) -> None:
    """Give stored questions, by id, these names, texts and gold answers."""
    if examples:
        rows = [
            {**row, "old_id": i} for i, row in zip(examples, _texts(db, list(examples.values())), strict=True)
        ]
        _take_departed(db, [row["key"] for row in rows])  # An edit can give a question a text that had left.
        db.execute(update(questions).where(questions.c.id == bindparam("old_id")), rows)
        _set_gold(db, examples)


def remove(db: Transaction, ids: Sequence[int]) -> None:
    """Take unasked questions out of the pool. Only a hash of each stays, to know it if it returns."""
    for chunk in _chunks(ids):
        leaving = select(questions.c.campaign, questions.c.key, questions.c.id).where(
            questions.c.id.in_(chunk)
        )
        db.execute(insert(departed).from_select(["campaign", "key", "question_id"], leaving))
        db.execute(delete(questions).where(questions.c.id.in_(chunk)))


def _set_gold(db: Transaction, examples: Mapping[int, Example], replace: bool = True) -> None:
    for chunk in _chunks(list(examples) if replace else []):
        db.execute(delete(gold).where(gold.c.question_id.in_(chunk)))
    rows = [
        {"question_id": i, "answers": answers_to_json(example.answers), "aliases": list(example.aliases)}
        for i, example in examples.items()
        if example.answers is not None
    ]
    if rows:
        db.execute(insert(gold), rows)


def gold_of(db: Transaction, question_id: int) -> tuple[Any, ...] | None:
    """The answers and aliases that the pool came with. For the oracle alone."""
    row = db.execute(select(gold).where(gold.c.question_id == question_id)).first()
    return None if row is None else (answers_from_json(row.answers), tuple(row.aliases))


def fetch(db: Transaction, ids: Iterable[int]) -> dict[int, Question]:
    """Read the texts of questions, in the order given. Forgotten ones are left out."""
    columns = (questions.c.id, questions.c.name, questions.c.text, questions.c.context_id)
    wanted = [int(i) for i in ids]
    rows = [
        row for chunk in _chunks(wanted) for row in db.execute(select(*columns).where(columns[0].in_(chunk)))
    ]
    texts = {
        context_id: text
        for chunk in _chunks(list({row.context_id for row in rows}))
        for context_id, text in db.execute(
            select(contexts.c.id, contexts.c.text).where(contexts.c.id.in_(chunk))
        )
    }
    found = {row.id: Question(row.name, row.text, texts[row.context_id]) for row in rows if row.text}
    return {i: found[i] for i in wanted if i in found}


def user_columns(db: Transaction, ids: Iterable[int]) -> dict[int, dict[str, Any]]:
    """Read the user's own columns, of those questions that have any."""
    return _values(db, questions.c.user_columns, ids)


def documents_of(db: Transaction, ids: Iterable[int]) -> dict[int, str]:
    """Read the documents' names, of those questions that have one."""
    return _values(db, questions.c.document, ids)


def _values(db: Transaction, column: Column[Any], ids: Iterable[int]) -> dict[int, Any]:
    query = select(questions.c.id, column).where(column.is_not(None))
    rows = (row for chunk in _chunks(list(ids)) for row in db.execute(query.where(questions.c.id.in_(chunk))))
    return {row[0]: row[1] for row in rows}


def documents(db: Transaction, column: str | None = None) -> Iterator[tuple[int, str]]:
    """Stream the id and the document of each question that has one. A user's `column` may name documents."""
    source = questions.c.document if column is None else questions.c.user_columns
    query = select(questions.c.id, source).where(questions.c.campaign == db.campaign, source.is_not(None))
    for question_id, value in db.execute(query.order_by(questions.c.id)):
        if name := value if column is None else cell_named(value, column):
            yield question_id, name


def find(db: Transaction, name: str) -> int | None:
    """The ledger's id of the question that the user's files call `name`."""
    query = select(questions.c.id).where(questions.c.campaign == db.campaign, questions.c.name == name)
    question_id: int | None = db.scalar(query)
    return question_id


def free(db: Transaction, after: int = 0, of_people: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """The ids and passages of the questions that may still be asked, of people or else of the oracle."""
    return _ids_and_passages(db, (*_free(db), questions.c.id > after), of_people)


def left_out(db: Transaction, of_people: bool) -> tuple[np.ndarray, np.ndarray]:
    """The same of the unasked questions that overlap a test set."""
    return _ids_and_passages(db, _left_out(db), of_people)


def _ids_and_passages(
    db: Transaction, where: tuple[Any, ...], of_people: bool
) -> tuple[np.ndarray, np.ndarray]:
    query = select(questions.c.id, questions.c.passage).where(*where)
    if not of_people:  # Questions from feedback have no gold answers.
        query = query.join(gold)
    flat = np.fromiter(chain.from_iterable(db.execute(query.order_by(questions.c.id))), dtype=np.int64)
    return flat[0::2], flat[1::2]


def whereabouts(db: Transaction, refs: Collection[QuestionRef]) -> dict[QuestionRef, Whereabouts]:
    """Say what has become of questions. One that was edited is gone, unless it is now test data or erased."""
    if not refs:
        return {}
    query = select(questions.c.id, questions.c.key, questions.c.asked, questions.c.held)
    rows = {
        row.id: row
        for chunk in _chunks([ref.id for ref in refs])
        for row in db.execute(query.where(questions.c.id.in_(chunk)))
    }
    keys = select(forgotten.c.key).where(forgotten.c.campaign == db.campaign)
    erased_keys = set(db.execute(keys).scalars())
    left = select(departed.c.question_id).where(departed.c.campaign == db.campaign, departed.c.key.in_(keys))
    erased_ids = {*db.execute(left).scalars(), *(i for i, row in rows.items() if row.key in erased_keys)}

    def of(ref: QuestionRef) -> Whereabouts:
        row = rows.get(ref.id)
        if ref.key in erased_keys or ref.id in erased_ids:
            return "erased"
        if row and row.held:
            return "held"
        if row is None or row.key != ref.key:
            return "gone"
        return "asked" if row.asked else "free"

    return {ref: of(ref) for ref in refs}


def count_free(db: Transaction, after: int = 0) -> int:
    return int(db.scalar(select(func.count()).where(*_free(db), questions.c.id > after)))


def count_passages(db: Transaction) -> int:
    return int(
        db.scalar(
            select(func.count(questions.c.passage.distinct())).where(questions.c.campaign == db.campaign)
        )
    )


def count_held(db: Transaction) -> int:
    return int(db.scalar(select(func.count()).where(*_left_out(db))))


def last_id(db: Transaction) -> int:
    """The highest id so far. Questions that arrive later get higher ones."""
    return max(
        int(db.scalar(select(func.max(column))) or 0) for column in (questions.c.id, departed.c.question_id)
    )


def passages(db: Transaction) -> Iterator[tuple[int, str]]:
    """Stream the campaign's contexts with their ids, a few at a time."""
    ids = db.execute(select(contexts.c.id).where(contexts.c.campaign == db.campaign)).scalars().all()
    for start in range(0, len(ids), 200):
        query = select(contexts.c.id, contexts.c.text).where(contexts.c.id.in_(ids[start : start + 200]))
        yield from ((context_id, text) for context_id, text in db.execute(query).all())


def on_passages(db: Transaction, context_ids: Sequence[int]) -> Iterator[tuple[int, int, str]]:
    """Read the id, the context's id and the text of every question on these contexts."""
    query = select(questions.c.id, questions.c.context_id, questions.c.text)
    for chunk in _chunks(context_ids):
        rows = db.execute(query.where(questions.c.context_id.in_(chunk))).all()
        yield from ((row.id, row.context_id, row.text) for row in rows)


def held(db: Transaction) -> set[int]:
    query = select(questions.c.id).where(questions.c.campaign == db.campaign, questions.c.held)
    return set(db.execute(query).scalars())


def set_held(db: Transaction, ids: Sequence[int], held: bool) -> None:
    """Mark these questions as not to be trained on, or release them."""
    for chunk in _chunks(ids):
        db.execute(update(questions).where(questions.c.id.in_(chunk)).values(held=held))


def _free(db: Transaction) -> tuple[Any, ...]:
    return questions.c.campaign == db.campaign, ~questions.c.asked, ~questions.c.held


def _left_out(db: Transaction) -> tuple[Any, ...]:
    return questions.c.campaign == db.campaign, ~questions.c.asked, questions.c.held


def _texts(db: Transaction, examples: Sequence[Example]) -> list[dict[str, Any]]:
    ids = context_table.store(db, (example.context for example in examples))
    return [
        {
            "name": example.id,
            "text": example.question,
            "context_id": ids[example.context],
            "version": version(example),
            "key": question_key(example),
            "passage": passage_key(example.context),
            "user_columns": example.columns,
            "document": example.document,
        }
        for example in examples
    ]


def _chunks(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    """Split ids into runs that one statement can take."""
    return (ids[start : start + 5000] for start in range(0, len(ids), 5000))
