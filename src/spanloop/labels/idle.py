"""Why a person gets no question, and what happens next."""

import threading
from typing import Any, NamedTuple

from spanloop.campaign import OpenCampaign
from spanloop.campaign.situation import situation
from spanloop.campaign.state import State, read_state
from spanloop.config import Config
from spanloop.core.phrases import counted
from spanloop.ledger import Transaction, changes, facts, labels, leases
from spanloop.ledger.batches import BatchProgress, progress


class Idle(NamedTuple):
    title: str
    text: str


# All that can be said without the whole state. `Outlook` says more.
NO_BATCH = Idle("No batch is open", "`spanloop status` says what comes next.")


def why_idle(
    db: Transaction, config: Config, annotator: str, labels_left: int, newest: BatchProgress | None
) -> Idle:
    """Give the page a heading, and what to do about it. It reads little, since other writers wait."""
    if not config.labels.asks_people:
        return Idle("This campaign asks no people", "To label here, set `labels.source` to `queue`.")
    if facts.read(db).files is None:
        return Idle(
            "The campaign has not started", "`spanloop run` opens the first batch, which appears here."
        )
    if not labels_left:
        return Idle(
            "The budget is spent",
            "No more questions are handed out, unless `stop.max_labels` or `stop.max_cost` is raised.",
        )
    if leases.OpenQuestions(db, annotator).best(None, (), (), ()):
        working = [lease for lease in leases.live(db) if not lease.ahead and lease.annotator != annotator]
        if len(working) >= labels_left:
            return Idle(
                "The budget is nearly spent",
                f"It pays for {counted(labels_left, 'more label')}, and as many questions are handed out. "
                "One appears here only if it is left unanswered, or if the budget is raised.",
            )
        return Idle("Others are on the last questions", "A question appears here if they leave or skip it.")
    if newest is None or newest.closed_at:
        return NO_BATCH
    if left := newest.size - newest.done:
        return Idle(
            "You have done your part", f"The batch needs another person for {counted(left, 'question')}."
        )
    return Idle(
        "The batch is done",
        "The next `spanloop run` takes its labels in. If that opens another batch, it appears here.",
    )


class Outlook:
    """Says where a campaign stands between batches. Any thread may ask, outside a write transaction.

    Idle pages ask every few seconds, so the state is read again only when the ledger has changed.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stamp: tuple[Any, ...] = ()
        self._idle = NO_BATCH

    def describe(self, campaign: OpenCampaign) -> Idle:
        with self._lock, campaign.ledger.read() as db:
            stamp = (
                campaign.config,
                changes.cost_stamp(db),
                facts.read(db),
                progress(db),
                labels.newest_id(db),
            )
            if stamp != self._stamp:
                self._idle, self._stamp = _between_batches(read_state(db, campaign.config)), stamp
            return self._idle


def _between_batches(state: State) -> Idle:
    now = situation(state)
    if now.state == "stopped":
        return Idle("The campaign has stopped", f"{now.reason} Questions appear here only if it goes on.")
    if state.facts.fault:
        return Idle(
            "The last run failed", "No questions come until one succeeds. `spanloop status` says why."
        )
    if now.state == "waiting_for_labels":
        return Idle("You have done your part", now.reason)
    if not state.pool.remaining and not state.pool.arrived:
        return Idle(
            "The pool is exhausted", f"{now.reason} No batch follows unless the pool gets more questions."
        )
    return Idle(NO_BATCH.title, f"{now.reason} If `spanloop run` then opens another batch, it appears here.")
