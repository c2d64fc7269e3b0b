"""Erase named questions from a campaign."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.evaluation_sets import file_set
from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.example import Example, Question, question_key
from spanloop.data import iter_examples
from spanloop.learner.edits import Originals
from spanloop.ledger import Transaction, contexts, facts, forgetting, given_sets, pool
from spanloop.ledger.facts import Facts
from spanloop.ledger.forgetting import Forgotten, Named

IN_FILES = "your files now"


class Erased(NamedTuple):
    questions: int
    models: int
    shared_passages: int  # They stay, for the sake of other questions.


def forget(campaign: OpenCampaign, names: Sequence[str]) -> Erased:
    """Erase the questions with these ids or of these documents, and the models that learned them."""
    names = _with_documents_spelled_out(campaign, names)
    learned_before = campaign.state().curve.learned_erased
    ids = {*names, *map(_without_hash, names)}
    rows = [row for row in _file_rows(campaign.config) if row.id in ids]
    with campaign.ledger.read() as db:
        chosen = list({one.key: one for name in names for one in _meant_by(db, name, rows)}.values())
        edits = _edits_in_files(db, campaign.config, chosen)
    with campaign.ledger.write() as db:
        if chosen:
            forgetting.erase(db, [*chosen, *edits])
        passages = {one.question.context for one in chosen}
        staying = contexts.still_stored(db, passages)
        if campaign.config.pool.documents:
            forgetting.erase_documents(db, passages - staying)
        noted = facts.read(db).sets
        sets = {name: given_sets.examples(db, name) for name in noted}
        if emptied := [name for name, examples in sets.items() if not examples]:
            raise InputError(
                f"That would leave the set {emptied[0]} empty. Take it out of the campaign file first."
            )
        # A set keeps its identity, so that its curve is scored anew and need not start again.
        facts.update(db, Facts(sets={name: file_set(sets[name], noted[name].identity) for name in sets}))
        if chosen and facts.read(db).files:  # So that the next run counts anew what it leaves out.
            facts.update(db, Facts(files=facts.FILES_UNFINISHED))
        # MLflow's models are to be looked at again, and an error's text may quote the questions.
        facts.update(db, Facts(tracking=None, fault=None))
    # A model can give back what it was trained on.
    curve = campaign.state().curve
    checkpoints.keep_only(campaign.config, [r for r in curve.with_models if r.id not in curve.learned_erased])
    forgetting.scrub(campaign.ledger)
    return Erased(len(chosen), len(curve.learned_erased - learned_before), len(staying))


def _with_documents_spelled_out(campaign: OpenCampaign, names: Sequence[str]) -> list[str]:
    """Put the ids of a document's questions in the place of its name, where the pool is of documents."""
    if not campaign.config.pool.documents:
        return list(names)
    with campaign.ledger.read() as db:
        documents = {i: document for i, document in pool.documents(db) if document in names}
        ids = [
            pool.spare_name(q.id, question_key(q))
            for q in map(pool.as_in_file, pool.fetch(db, documents).values())
        ]
    return [*ids, *(name for name in names if name not in documents.values())]


def _file_rows(config: Config) -> Iterator[Example]:
    """Stream the data files as they are now. The ledger has the ids and texts that were asked."""
    for source in config.sources:
        with suppress(InputError):  # A file that cannot be read must not keep a question from being erased.
            yield from iter_examples(source)


def _edits_in_files(db: Transaction, config: Config, chosen: Sequence[Named]) -> list[Named]:
    """Find the rows that are left out as edits of these questions, and would come in once those are gone."""
    originals, forgotten = Originals(one.question for one in chosen), Forgotten(db)
    known = {row.key for row in pool.stored(db)} | {one.key for one in chosen}
    known |= {question_key(e) for name in facts.read(db).sets for e in given_sets.examples(db, name)}
    edits = {
        key: Named(row.without_answers(), key, IN_FILES)
        for row in _file_rows(config)
        if (key := question_key(row)) not in known and originals.of(row) and row not in forgotten
    }
    return list(edits.values())


def _candidates(db: Transaction, name: str, rows: Sequence[Example]) -> list[Named]:
    """Find the distinct questions that have this id, in the ledger or in the files."""
    found, forgotten = {one.key: one for one in forgetting.named(db, name)}, Forgotten(db)
    others = [
        row for row in rows if row.id == name and question_key(row) not in found and row not in forgotten
    ]
    if others:
        stored = pool.stored(db)
        keys, asked = {row.key for row in stored}, pool.fetch(db, (row.id for row in stored if row.asked))
        originals = Originals(
            [*(one.question for one in found.values()), *map(pool.as_in_file, asked.values())]
        )
        for row in others:
            meant = (question_key(row) not in keys and originals.of(row)) or row
            question = Question(name, meant.question, meant.context)
            found.setdefault(question_key(question), Named(question, question_key(question), IN_FILES))
    return list(found.values())


def _without_hash(name: str) -> str:
    return name.rpartition("~")[0] or name


def _meant_by(db: Transaction, name: str, rows: Sequence[Example]) -> list[Named]:
    """Find the one question that an id means, or none if it is erased already."""
    namesakes = _candidates(db, _without_hash(name), rows) if "~" in name else []
    found = [one for one in namesakes if pool.spare_name(one.question.id, one.key) == name]
    found = found or _candidates(db, name, rows)
    if len(found) > 1:
        choices = "".join(
            f"\n  {pool.spare_name(one.question.id, one.key)}  in {one.place}: "
            f"{one.question.question[:60]!r} on {one.question.context[:60]!r}"
            for one in found
        )
        raise InputError(
            f"{len(found)} questions have the id {name!r}, so nothing was erased. Name one of:{choices}"
        )
    if not found and not Forgotten(db).has_name(_without_hash(name)):
        raise InputError(f"No question has the id {name!r}. Nothing was erased.")
    return found
