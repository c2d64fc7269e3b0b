"""Contexts, each stored once."""

from collections.abc import Iterable

from sqlalchemy import delete, exists, insert, select

from spanloop.core.example import digest
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import contexts, questions, test_questions


def store(db: Transaction, texts: Iterable[str]) -> dict[str, int]:
    """The id of each text, which is added if it is new."""
    by_digest = {digest(text): text for text in dict.fromkeys(texts)}
    stored = select(contexts.c.digest, contexts.c.id).where(contexts.c.campaign == db.campaign)
    ids: dict[str, int] = {}
    digests = list(by_digest)
    for start in range(0, len(digests), 5000):
        chunk = digests[start : start + 5000]
        query = stored.where(contexts.c.digest.in_(chunk))
        known = set(db.execute(query).scalars())
        if new := [
            {"campaign": db.campaign, "digest": d, "text": by_digest[d]} for d in chunk if d not in known
        ]:
            db.execute(insert(contexts), new)
        ids |= {by_digest[key]: context_id for key, context_id in db.execute(query)}
    return ids


def drop_unused(db: Transaction) -> None:
    unused = [~exists().where(table.c.context_id == contexts.c.id) for table in (questions, test_questions)]
    db.execute(delete(contexts).where(contexts.c.campaign == db.campaign, *unused))


def still_stored(db: Transaction, texts: Iterable[str]) -> set[str]:
    by_digest = {digest(text): text for text in texts}
    ours = (contexts.c.campaign == db.campaign, contexts.c.digest.in_(by_digest))
    return {by_digest[key] for key in db.execute(select(contexts.c.digest).where(*ours)).scalars()}
