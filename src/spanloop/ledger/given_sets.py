"""The test and unseen sets that came from files."""

from collections.abc import Mapping, Sequence

from sqlalchemy import delete, insert, select

from spanloop.core.example import Example, passage_key, question_key
from spanloop.ledger import contexts as context_table
from spanloop.ledger.database import Transaction
from spanloop.ledger.labels import answers_from_json, answers_to_json
from spanloop.ledger.schema import contexts, test_questions

FORMER = " (former rows)"  # After a set's name: the questions that have left its file, and stay test data.


def replace_all(db: Transaction, sets: Mapping[str, Sequence[Example]], keep_former: bool) -> None:
    former = {name + FORMER: _leaving(db, name, sets) for name in sets if keep_former}
    db.execute(delete(test_questions).where(test_questions.c.campaign == db.campaign))
    for name, examples in {**sets, **former}.items():
        context_ids = context_table.store(db, (example.context for example in examples))
        rows = [
            {
                "campaign": db.campaign,
                "set_name": name,
                "name": example.id,
                "text": example.question,
                "context_id": context_ids[example.context],
                "key": question_key(example),
                "passage": passage_key(example.context),
                "answers": answers_to_json(example.answers),
                "aliases": list(example.aliases),
                "user_columns": example.columns,
                "document": example.document,
            }
            for example in examples
        ]
        if rows:
            db.execute(insert(test_questions), rows)


def _leaving(db: Transaction, name: str, sets: Mapping[str, Sequence[Example]]) -> list[Example]:
    """Read the questions that a set has had and is about to lack, under its name or an earlier one."""
    staying = set(map(question_key, sets[name]))
    query = select(test_questions.c.set_name, test_questions.c.key)
    stored = db.execute(query.where(test_questions.c.campaign == db.campaign)).all()
    earlier = {row.set_name.removesuffix(FORMER) for row in stored if row.key in staying} - set(sets)
    if any(row.set_name == name for row in stored):  # Then it is no new name for another set.
        earlier = set()
    so_far = {question_key(e): e for one in (name, *sorted(earlier)) for e in all_so_far(db, one)}
    return [example for key, example in so_far.items() if key not in staying]


def all_so_far(db: Transaction, name: str) -> list[Example]:
    """Read a set's questions, and those that it had earlier."""
    return [*examples(db, name), *examples(db, name + FORMER)]


def examples(db: Transaction, name: str) -> list[Example]:
    ours = (test_questions.c.campaign == db.campaign, test_questions.c.set_name == name)
    used = contexts.c.id.in_(select(test_questions.c.context_id).where(*ours))
    texts = {row.id: row.text for row in db.execute(select(contexts).where(used))}
    return [
        Example(
            row.name,
            row.text,
            texts[row.context_id],
            answers_from_json(row.answers),
            tuple(row.aliases),
            row.user_columns,
            row.document,
        )
        for row in db.execute(select(test_questions).where(*ours).order_by(test_questions.c.id))
    ]
