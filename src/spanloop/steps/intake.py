"""Take the data files into the ledger: all are checked first, so that a refused one changes nothing."""

import pickle
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from spanloop.campaign import OpenCampaign
from spanloop.campaign.decision import decide
from spanloop.campaign.evaluation_sets import file_set, identity_of
from spanloop.campaign.opening import files_key
from spanloop.campaign.stop_rules import REOPENING
from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.core.phrases import counted
from spanloop.core.reporting import progress_bar, say
from spanloop.learner.sets import read_data, read_given_sets, refuse_empty
from spanloop.learner.split import first_copies
from spanloop.ledger import contexts, facts, given_sets, pool
from spanloop.ledger.facts import Arrivals, Facts
from spanloop.ledger.forgetting import Forgotten
from spanloop.steps.existing_labels import take_existing
from spanloop.steps.held_out import hold_test_data
from spanloop.steps.pool_update import REPEATED, PoolUpdate

CHUNK = 5000  # Questions in one transaction: people's labels wait while it lasts.


def take_in_files(campaign: OpenCampaign) -> None:
    config, key = campaign.config, files_key(campaign.config)
    with campaign.ledger.read() as db:
        forgotten = Forgotten(db)
    sets = read_given_sets(config)
    identities = {name: identity_of(examples) for name, examples in sets.items()}
    sets = {name: [e for e in examples if not forgotten.has_text(e)] for name, examples in sets.items()}
    refuse_empty(sets)
    existing = _read_existing(config, forgotten)

    # The pool may not fit in memory, and must be read to its end before the first row is written.
    with tempfile.TemporaryFile(dir=config.folder if config.folder.is_dir() else None) as spool:
        size, repeats = _spool_pool(config, forgotten, spool)
        _begin(campaign)
        update = PoolUpdate(campaign.ledger)
        with progress_bar("Loading the pool") as progress:
            update.run(lambda: _unspool(spool), lambda done: progress(done, size))

    with campaign.ledger.write() as db:
        changes = Counter({REPEATED: repeats}) + update.counts + take_existing(db, existing)
        given_sets.replace_all(db, sets)
        facts.update(db, Facts(sets={name: file_set(sets[name], identities[name]) for name in sets}))
        hold_test_data(db, config.holdout.by)
        contexts.drop_unused(db)
        free, held = pool.count_free(db), pool.count_held(db)
        at_start = facts.read(db).pool_at_start or free
        facts.update(db, Facts(files=key, pool_at_start=at_start, pool_fingerprint=update.fingerprint))
    _report(config, free, held, changes)


def _read_existing(config: Config, forgotten: Forgotten) -> list[Example]:
    if config.labels.existing is None:
        return []
    examples = read_data(config, config.labels.existing)
    labelled = [example for example in examples if example.answers is not None and example not in forgotten]
    if not labelled:
        raise InputError("labels.existing has no labelled question.")
    return labelled


def _spool_pool(config: Config, forgotten: Forgotten, spool: IO[bytes]) -> tuple[int, int]:
    """Copy the pool's usable questions to a file. Returns their number, and that of the repeats left out."""
    counts: Counter[str] = Counter()

    def askable() -> Iterator[Example]:
        for example in read_data(config, config.pool):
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
        while chunk := list(islice(distinct, CHUNK)):
            texts: dict[str, str] = {}  # Pickle writes an object once, however often it is named.
            rows = [
                (e.id, e.question, texts.setdefault(e.context, e.context), e.answers, e.aliases)
                for e in chunk
            ]
            pickle.dump(rows, spool)
            size += len(chunk)
    if not size and not counts["forgotten"]:
        raise InputError(
            "The pool has no answers, so the gold oracle (labels.source: oracle) has nothing to give. "
            "To ask people, set labels.source to queue or label-studio, with a budget under `stop`."
        )
    if unlabelled := counts["unlabelled"]:
        say(f"Left out {counted(unlabelled, 'unlabelled question')}, which the oracle could not answer.")
    return size, counts["askable"] - size


def _unspool(spool: IO[bytes]) -> Iterator[list[Example]]:
    end = spool.seek(0, 2)
    spool.seek(0)
    while spool.tell() < end:
        yield [Example(*row) for row in pickle.load(spool)]


def _begin(campaign: OpenCampaign) -> None:
    """Start a new campaign. In a stopped one, note where the new questions begin: a probe must admit them."""
    state = campaign.state()
    stopped = state.curve.points and not state.labels.open_batch and decide(state).rule in REOPENING
    with campaign.ledger.write() as db:
        if not state.facts.uid:
            if others := [name for name in facts.campaigns(db) if name != db.campaign]:
                say(f"Starting the new campaign {db.campaign}. The ledger also holds: {', '.join(others)}.")
            facts.update(db, Facts(uid=uuid.uuid4().hex))
        elif stopped and state.facts.rest is None:
            last = pool.last_id(db)
            facts.update(db, Facts(rest=Arrivals(admitted=last, examined=last)))


def _report(config: Config, free: int, held: int, counts: Counter[str]) -> None:
    changes = ", ".join(f"{count:,} {what}" for what, count in counts.items())
    line = f"Pool: {counted(free, 'question')} to choose from"
    say(f"{line} ({changes})." if changes else f"{line}.")
    if held:
        shared = "whose context is" if config.holdout.by == "context" else "that are also"
        say(f"Left out {counted(held, 'pool question')} {shared} in a test set.")
