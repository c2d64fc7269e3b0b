"""Take the data files into the ledger: all are checked first, so that a refused one changes nothing."""

import pickle
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from spanloop.campaign import OpenCampaign
from spanloop.campaign.decision import decide
from spanloop.campaign.evaluation_sets import file_set, identity_of
from spanloop.campaign.opening import files_key
from spanloop.campaign.state import State
from spanloop.campaign.stop_rules import REOPENING
from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.example import Example, question_key
from spanloop.core.phrases import counted
from spanloop.core.reporting import progress_bar, say
from spanloop.learner.sets import NO_GOLD, read_existing, read_given_sets, read_pool, refuse_empty
from spanloop.learner.split import first_copies
from spanloop.ledger import Transaction, contexts, facts, given_sets, pool, rounds
from spanloop.ledger.facts import Arrivals, Facts
from spanloop.ledger.forgetting import Forgotten
from spanloop.steps.existing_labels import take_existing, withdrawn_questions
from spanloop.steps.held_out import hold_test_data
from spanloop.steps.pool_update import PoolUpdate

CHUNK = 5000  # Questions in one transaction: people's labels wait while it lasts.
CHUNK_TEXT = 25_000_000  # Characters in their contexts, which may be whole documents.
WHY_LEFT_OUT = {
    "unlabelled": "without an answer, which the oracle could not give",
    "forgotten": "that `forget` has erased",
    "repeated": "with the same words and context as an earlier row",
    "edits_of_asked": "already asked before an edit of the text",
    "existing_withdrawn": "whose label in labels.existing was withdrawn",
}


def take_in_files(campaign: OpenCampaign) -> None:
    config, key = campaign.config, files_key(campaign.config)
    # A query reads one state of its database, which may change all the time. The next run takes the rest.
    has_query = any(source.query for source in config.sources)
    key_of_files = files_key(config, queries=False) if has_query else key
    with campaign.ledger.read() as db:
        forgotten = Forgotten(db)
    sets = read_given_sets(config)
    identities = {name: identity_of(examples) for name, examples in sets.items()}
    sets = {name: [e for e in examples if e not in forgotten] for name, examples in sets.items()}
    refuse_empty(sets)
    existing = [example for example in read_existing(config) if example not in forgotten]

    # The pool may not fit in memory, and must be read to its end before the first row is written.
    with tempfile.TemporaryFile(dir=config.folder if config.folder.is_dir() else None) as spool:
        size, left_out = _spool_pool(config, forgotten, spool)
        if files_key(config, queries=False) != key_of_files:
            raise InputError("A data file changed while it was read. Run again once it is written whole.")
        _begin(campaign)
        update = PoolUpdate(campaign.ledger)
        with progress_bar("Loading the pool") as progress:
            update.run(lambda: _unspool(spool), lambda done: progress(done, size))
    left_out += Counter(edits_of_asked=len(update.edits_of_asked - set(map(question_key, existing))))

    with campaign.ledger.write() as db:
        changes = +update.changes
        if config.labels.existing:
            changes += take_existing(db, existing)
        left_out += Counter(existing_withdrawn=len(withdrawn_questions(db) & update.asked_in_files))
        # Until a model is trained, a set that takes in too much of the pool can simply be corrected.
        given_sets.replace_all(db, sets, keep_former=any(round_.labels for round_ in rounds.all_rounds(db)))
        facts.update(db, Facts(sets={name: file_set(sets[name], identities[name]) for name in sets}))
        contexts.drop_unused(db)
        facts.update(db, Facts(files=key, split=None, left_out=left_out, pool_fingerprint=update.fingerprint))
    hold_test_data(campaign)
    _report(campaign, changes, left_out)


def _spool_pool(config: Config, forgotten: Forgotten, spool: IO[bytes]) -> tuple[int, Counter[str]]:
    """Copy the pool's usable questions to a file. Returns their number, and counts of those left out."""
    counts: Counter[str] = Counter()

    def askable() -> Iterator[Example]:
        for example in read_pool(config):
            if config.labels.asks_people:  # Gold answers must not reach the queue, so they are not stored.
                example = replace(example, answers=None, aliases=())
            elif example.answers is None:
                counts["unlabelled"] += 1
                continue
            if example in forgotten:
                counts["forgotten"] += 1
            else:
                counts["askable"] += 1
                yield example

    distinct, size = first_copies(askable()), 0
    with progress_bar("Reading the pool"):
        while rows := _next_rows(distinct):
            pickle.dump(rows, spool)
            size += len(rows)
    if not size and not counts["forgotten"]:
        raise InputError(NO_GOLD)
    counts["repeated"] = counts.pop("askable", 0) - size
    return size, counts


def _next_rows(examples: Iterator[Example]) -> list[tuple[Any, ...]]:
    """Take a chunk of examples apart into their fields."""
    rows, characters = [], 0
    texts: dict[str, str] = {}  # Pickle writes an object once, however often it is named.
    for e in islice(examples, CHUNK):
        characters += 0 if e.context in texts else len(e.context)
        context = texts.setdefault(e.context, e.context)
        rows.append((e.id, e.question, context, e.answers, e.aliases, e.columns, e.document))
        if characters >= CHUNK_TEXT:
            break
    return rows


def _unspool(spool: IO[bytes]) -> Iterator[list[Example]]:
    end = spool.seek(0, 2)
    spool.seek(0)
    while spool.tell() < end:
        yield [Example(*row) for row in pickle.load(spool)]


def _begin(campaign: OpenCampaign) -> None:
    """Start a new campaign, or get an old one ready for new questions."""
    state = campaign.state()
    with campaign.ledger.write() as db:
        if state.facts.files:  # If this run dies, the next must go on, even if the old files are back.
            facts.update(db, Facts(files=facts.FILES_UNFINISHED))
        if not state.facts.uid:
            if others := [name for name in facts.campaigns(db) if name != db.campaign]:
                say(f"Starting the new campaign {db.campaign}. The ledger also holds: {', '.join(others)}.")
            facts.update(db, Facts(uid=uuid.uuid4().hex))
        else:
            expect_arrivals(db, state)


def expect_arrivals(db: Transaction, state: State) -> None:
    """In a stopped campaign, note where the new questions will begin: a probe must admit them."""
    stopped = state.curve.points and not state.labels.open_batch and decide(state).rule in REOPENING
    if stopped and state.facts.rest is None:
        last = pool.last_id(db)
        facts.update(db, Facts(rest=Arrivals(admitted=last, examined=last)))


def _report(campaign: OpenCampaign, changes: Counter[str], left_out: Counter[str]) -> None:
    with campaign.ledger.read() as db:
        line = f"Pool: {counted(pool.count_free(db), 'question')} to choose from"
    listed = ", ".join(f"{count:,} {what}" for what, count in changes.items())
    say(f"{line} ({listed})." if listed else f"{line}.")
    for reason, count in left_out.items():
        say(f"Left out {counted(count, 'question')} {WHY_LEFT_OUT[reason]}.")
