"""A campaign, and the one state machine that `status`, `run` and the flow share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

from spanloop.config import TEST, Config
from spanloop.config_file import load_config
from spanloop.data import fingerprint
from spanloop.errors import InputError
from spanloop.example import digest
from spanloop.ledger import Ledger, facts, rounds
from spanloop.ledger.batches import Batch
from spanloop.roi import budget
from spanloop.roi.decision import REOPENING, decide
from spanloop.state import State


class Step(Enum):
    TAKE_IN = auto()  # New or changed files.
    CHECK_MODEL = auto()
    SAMPLE_TEST = auto()
    SAMPLE_PROBE = auto()
    SAMPLE_BATCH = auto()
    REQUEST_LABELS = auto()
    FINE_TUNE = auto()
    EVALUATE = auto()
    PROMOTE = auto()
    JUDGE_PROBE = auto()
    WAIT = auto()
    STOP = auto()


IDLE = (Step.WAIT, Step.STOP)


def next_step(state: State) -> Step:
    if state.new_data:
        return Step.TAKE_IN
    latest = state.latest
    if latest and TEST not in state.scores.get(latest.id, {}):
        return Step.EVALUATE if latest.training else Step.FINE_TUNE
    if state.scored and state.facts.get("champion", {}).get("scores") != state.scores_key:
        return Step.PROMOTE
    if state.open_batch:
        waits = state.config.labels.asks_people and not is_done(state, state.open_batch)
        return Step.WAIT if waits else Step.REQUEST_LABELS
    if budget.holdout_to_ask(state):
        return Step.SAMPLE_TEST
    if TEST not in state.sets:
        return Step.STOP
    if state.checkpoint_answers is None:
        return Step.CHECK_MODEL
    if latest is None and state.checkpoint_answers:
        return Step.FINE_TUNE  # Round 0.
    if state.training and (latest is None or latest.basis != rounds.basis(state.training_ids)):
        return Step.FINE_TUNE
    if latest and state.sets.keys() - state.scores[latest.id].keys():
        return Step.EVALUATE
    if unjudged_probe(state):
        return Step.JUDGE_PROBE
    rule = decide(state).rule
    if rule is None:
        return Step.SAMPLE_BATCH
    return Step.SAMPLE_PROBE if rule in REOPENING and budget.probe_to_ask(state) else Step.STOP


def is_done(state: State, batch: Batch) -> bool:
    """May the loop go on? Answers that come later still count, in the next round."""
    done, size = progress(state, batch)
    if done == size or budget.is_spent(state.config, state.spending.so_far):
        return True
    return is_overdue(state, batch) and done >= state.config.labels.min_done * size


def is_overdue(state: State, batch: Batch) -> bool:
    deadline = state.config.labels.deadline
    return deadline is not None and state.now >= batch.opened_at + deadline.total_seconds()


def progress(state: State, batch: Batch) -> tuple[int, int]:
    """The batch's questions that are done, and all of them."""
    needs = [ask.needs for ask in state.asks if ask.batch_id == batch.id]
    return needs.count(0), len(needs)


def unjudged_probe(state: State) -> Batch | None:
    probes = (batch for batch in state.batches if batch.role == "probe" and batch.closed_at)
    return next((batch for batch in probes if "worse" not in batch.details), None)


def files_key(config: Config) -> str:
    """Changes when the data files do, or a setting that says how they are taken in."""
    data = {"pool": config.pool, "existing": config.labels.existing}
    data |= {f"set {name}": spec for name, spec in config.given_sets.items()}
    stamps = [(name, fingerprint(config.source(spec)), spec.limit) for name, spec in data.items() if spec]
    return digest(*stamps, config.holdout.by, config.labels.asks_people)


@dataclass(frozen=True)
class Campaign:
    """The settings as they were when it was opened, and the ledger."""

    config: Config
    ledger: Ledger

    @classmethod
    @contextmanager
    def open(cls, path: str | os.PathLike[str], create: bool = True) -> Iterator["Campaign"]:
        config = load_config(path)
        ledger = Ledger.open(config, create)
        try:
            yield cls(config, ledger)
        finally:
            ledger.close()

    def state(self, look_at_files: bool = False) -> State:
        new_data = look_at_files and self.has_new_data()
        with self.ledger.read() as db:
            return State(db, self.config, new_data)

    def has_new_data(self) -> bool:
        """Raises InputError if a file is missing."""
        with self.ledger.read() as db:
            return bool(facts.get(db, "files") != files_key(self.config))

    def started(self) -> State:
        """The state, for a command that has no meaning before the first run."""
        state = self.state()
        if "files" not in state.facts:
            raise InputError(
                f"The campaign {self.config.name} has not started yet. Start it with `spanloop run`."
            )
        return state
