"""Take the data files into the ledger: all are checked first, so that a refused one changes nothing."""

import heapq
import pickle
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from spanloop.campaign import Campaign, files_key
from spanloop.config import Config, Data
from spanloop.console import progress_bar, say
from spanloop.data import Report, iter_examples
from spanloop.errors import InputError
from spanloop.evaluation_sets import describe_file_set, hold_test_data, identity_of
from spanloop.example import Example, digest
from spanloop.labels.existing import take_existing
from spanloop.ledger import contexts, facts, forgetting, given_sets, pool
from spanloop.phrases import counted
from spanloop.pool_update import PoolUpdate
from spanloop.roi.decision import REOPENING, decide

CHUNK = 5000  # Questions in one transaction: people's labels wait while it lasts.


def take_in(campaign: Campaign) -> None:
    config, key = campaign.config, files_key(campaign.config)
    with campaign.ledger.read() as db:
        forgotten = forgetting.Forgotten(db)
    sets = {name: read_labelled(config, data, f"The set {name}") for name, data in config.given_sets.items()}
    identities = {name: identity_of(examples) for name, examples in sets.items()}
    sets = {name: [e for e in examples if not forgotten.has_text(e)] for name, examples in sets.items()}
    if empty := next((name for name, examples in sets.items() if not examples), None):
        raise InputError(f"The set {empty} has no usable question.")
    existing = []
    if config.labels.existing:
        existing = [
            e for e in read(config, config.labels.existing) if e.answers is not None and e not in forgotten
        ]
        if not existing:
            raise InputError("labels.existing has no labelled question.")

    # The pool may not fit in memory, and must be read to its end before the first row is written.
    with tempfile.TemporaryFile(dir=config.folder if config.folder.is_dir() else None) as spool:
        size = _spool_pool(config, spool)
        _begin(campaign)
        update = PoolUpdate(campaign.ledger, forgotten)
        with progress_bar("Loading the pool") as progress:
            update.run(lambda: _unspool(spool), lambda done: progress(done, size))

    with campaign.ledger.write() as db:
        owned = take_existing(db, existing)
        given_sets.replace_all(db, sets)
        facts.put(db, "sets", {name: describe_file_set(sets[name], identities[name]) for name in sets})
        hold_test_data(db, config.holdout.by == "context")
        contexts.drop_unused(db)
        free, held = pool.count_free(db), pool.count_held(db)
        facts.put(db, "pool_at_start", facts.get(db, "pool_at_start") or free)
        facts.put(db, "pool_fingerprint", update.fingerprint)
        facts.put(db, "files", key)
    _report(config, free, held, update.counts + owned)


def read(config: Config, data: Data) -> Iterator[Example]:
    """The examples that a part of the campaign file names, with notes on the terminal."""
    report = Report()
    examples = iter_examples(config.source(data), report)
    if data.limit is not None:
        # By a hash of the id: the same sample under any seed and in any order of rows.
        sample = heapq.nsmallest(data.limit, enumerate(examples), key=lambda row: digest(row[1].id))
        examples = (example for _, example in sorted(sample, key=lambda row: row[0]))
    yield from examples
    for note in report.notes():
        say(f"{', '.join(data.path)}: {note}")


def read_labelled(config: Config, data: Data, what: str) -> list[Example]:
    examples = list(read(config, data))
    unlabelled = [example for example in examples if example.answers is None]
    if unlabelled and data.on_invalid == "refuse":
        raise InputError(
            f"{what} ({', '.join(data.path)}) has {counted(len(unlabelled), 'unlabelled question')}, such as "
            f"{unlabelled[0].id!r}. Give them answers, or leave them out with `on_invalid: skip`."
        )
    if unlabelled:
        say(f"{', '.join(data.path)}: Left out {counted(len(unlabelled), 'unlabelled question')}.")
    return [example for example in examples if example.answers is not None]


def _spool_pool(config: Config, spool: IO[bytes]) -> int:
    examples, seen, kept = read(config, config.pool), 0, 0
    with progress_bar("Reading the pool"):
        while chunk := list(islice(examples, CHUNK)):
            seen += len(chunk)
            texts: dict[str, str] = {}  # Pickle writes an object once, however often it is named.
            if (
                config.labels.asks_people
            ):  # Gold answers must not reach the queue, so they are not even stored.
                chunk = [replace(example, answers=None, aliases=()) for example in chunk]
            else:
                chunk = [example for example in chunk if example.answers is not None]
            rows = [
                (e.id, e.question, texts.setdefault(e.context, e.context), e.answers, e.aliases)
                for e in chunk
            ]
            pickle.dump(rows, spool)
            kept += len(chunk)
    if not kept:
        raise InputError(
            "The pool has no answers, so the gold oracle (labels.source: oracle) has nothing to give. "
            "To ask people, set labels.source to queue or label-studio, with a budget under `stop`."
        )
    if kept < seen:
        say(f"Left out {counted(seen - kept, 'unlabelled question')}, which the oracle could not answer.")
    return kept


def _unspool(spool: IO[bytes]) -> Iterator[list[Example]]:
    end = spool.seek(0, 2)
    spool.seek(0)
    while spool.tell() < end:
        yield [Example(*row) for row in pickle.load(spool)]


def _begin(campaign: Campaign) -> None:
    state = campaign.state()
    stopped = state.points and not state.open_batch and decide(state).rule in REOPENING
    with campaign.ledger.write() as db:
        if "uid" not in state.facts:
            if others := [name for name in facts.campaigns(db) if name != db.campaign]:
                say(f"Starting the new campaign {db.campaign}. The ledger also holds: {', '.join(others)}.")
            facts.put(db, "uid", uuid.uuid4().hex)
        elif stopped and "rest" not in state.facts:  # What arrives now must first give reason to go on.
            last = pool.last_id(db)
            facts.put(db, "rest", {"admitted": last, "examined": last})


def _report(config: Config, free: int, held: int, counts: Counter[str]) -> None:
    changes = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    say(f"Pool: {counted(free, 'question')} to choose from{f' ({changes})' if changes else ''}.")
    if held:
        shared = "whose context is" if config.holdout.by == "context" else "that are also"
        say(f"Left out {counted(held, 'pool question')} {shared} in a test set.")
