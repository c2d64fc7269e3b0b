"""The human queue: it takes a person's label and gives them their next questions, in one transaction."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from spanloop.campaign import OpenCampaign
from spanloop.campaign.labels import is_done
from spanloop.config import load_config
from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.label import current_labels
from spanloop.core.reporting import warn
from spanloop.labels import cards, decisions, review
from spanloop.labels.cards import Card, Submission
from spanloop.labels.gate import Gate
from spanloop.labels.idle import Idle, why_idle
from spanloop.labels.leasing import Hand, lease
from spanloop.ledger import Transaction, annotators, labels, leases, surplus
from spanloop.ledger.batches import BatchProgress, progress
from spanloop.ledger.leases import OpenQuestion

OVER_BUDGET = "The budget was spent before your answer came. It is kept apart, and is not used for now."


@dataclass(frozen=True)
class Turn:
    cards: list[Card]  # The question to answer now, and the one after it.
    on_passage: list[OpenQuestion]  # The open questions on the first card's passage.
    progress: BatchProgress | None
    idle: Idle | None  # Why there is no card.
    instructions: str
    completes: bool  # The loop may be able to go on.
    notice: str | None = None  # About the label just given.


class Queue:
    """Hands out questions across batches, runs and edits of the campaign file. Use one thread at a time."""

    def __init__(self, campaign: OpenCampaign) -> None:
        self.campaign = campaign
        self._file_stamp: tuple[int, int] | None = None
        self._gate = Gate(campaign.config)
        self._ledger_file = self._find_ledger_file()
        self._spelled: dict[str, str] = {}  # By name as sent. A spelling is settled once it has a label.

    def take(self, annotator: str, showing: int | None = None) -> Turn:
        """Give a person their next questions, and renew the lease of the one that their page is `showing`."""
        with self._write() as db:
            return self._turn(db, self._name(db, annotator), showing)

    def submit(self, annotator: str, said: Submission, showing: int | None = None) -> Turn:
        """Store a label and give the next questions. It is kept even if its lease has run out."""
        with self._write() as db:
            name = self._name(db, annotator)
            admission = self._gate.admit(db, cards.entry(db, name, "page", said))
            turn = self._turn(db, name, showing, near=said.question)
        if admission == "bought":
            self._spelled[annotator] = name
        return replace(turn, notice=OVER_BUDGET) if admission == "surplus" else turn

    def undo(self, annotator: str, question_id: int) -> Turn:
        """Take back the person's label, and give them the question again."""
        with self._write() as db:
            annotator = self._name(db, annotator)
            cards.card(db, question_id)
            given = [
                label
                for label in current_labels(labels.history(db, question_id))
                if (label.annotator, label.source) == (annotator, "page")
            ]
            for label in given:
                labels.undo(db, label)
            surplus.remove(db, question_id, annotator)
            return self._turn(db, annotator, question_id, resumed=bool(given))

    def leave(self, annotator: str) -> None:
        with self._write() as db:
            leases.grant(db, self._name(db, annotator), None, None)

    def correct(self, annotator: str, said: Submission, seen: int = 0) -> review.Item:
        """Store a reviewer's answer, which overrides all other labels of the question.

        `seen` is the `revision` of the entry that they decided on.
        """
        with self._write() as db:
            annotator = self._name(db, annotator)
            entry = cards.entry(db, annotator, "review", said)
            if not labels.has_token(db, said.token):
                decisions.refuse_if_decided(db, annotator, said.question, seen)
                self._gate.admit(db, entry)
            return review.entry(db, said.question, annotator)

    def uncorrect(
        self, annotator: str, question_id: int, token: str | None = None, seen: int | None = None
    ) -> review.Item:
        """Take back the decision that was sent with `token`, or else the one that stands."""
        with self._write() as db:
            annotator = self._name(db, annotator)
            review.entry(db, question_id, annotator)  # It refuses a question that they must not see.
            if token:
                decisions.undo(db, question_id, token)
            else:
                decisions.remove(db, annotator, question_id, seen)
            return review.entry(db, question_id, annotator)

    def reinstate(self, annotator: str, question_id: int, correction_id: int) -> review.Item:
        """Undo the removal of a correction."""
        with self._write() as db:
            annotator = self._name(db, annotator)
            review.entry(db, question_id, annotator)  # It refuses a question that they must not see.
            decisions.reinstate(db, question_id, correction_id)
            return review.entry(db, question_id, annotator)

    def _name(self, db: Transaction, annotator: str) -> str:
        """Spell a name as the ledger does. Sign-in is too early for that: the first label may come later."""
        return self._spelled.get(annotator) or annotators.spellings(db).of(annotator)

    def _turn(
        self,
        db: Transaction,
        annotator: str,
        showing: int | None,
        near: int | None = None,
        resumed: bool = False,
    ) -> Turn:
        config = self.campaign.config
        left = self._gate.budget(db).left
        leased = (
            lease(db, annotator, showing, near, left, resumed) if config.labels.asks_people else Hand([], [])
        )
        hand = [cards.card(db, question_id) for question_id in leased.ids]
        newest = shown = progress(db)
        if hand and newest and hand[0].batch_id != newest.batch_id:
            shown = progress(db, hand[0].batch_id)
        return Turn(
            hand,
            leased.on_passage,
            shown,
            None if hand else why_idle(db, config, annotator, left, newest),
            config.labels.instructions,
            bool(newest and not newest.closed_at and is_done(newest, config.labels, left == 0, time.time())),
        )

    @contextmanager
    def _write(self) -> Iterator[Transaction]:
        if self._find_ledger_file() != self._ledger_file:  # SQLite would go on writing to the deleted one.
            raise SpanloopError("The ledger was deleted or replaced. Start `spanloop annotate` again.")
        self._notice_edits()
        try:
            with self.campaign.ledger.write() as db:
                yield db
        except Exception:
            self._gate = Gate(self.campaign.config)  # It may have counted a label that was rolled back.
            raise

    def _find_ledger_file(self) -> int | None:
        engine = self.campaign.ledger.engine
        with suppress(FileNotFoundError):
            return os.stat(engine.url.database or "").st_ino if engine.name == "sqlite" else None
        return None

    def _notice_edits(self) -> None:
        old = self.campaign.config
        with suppress(FileNotFoundError):  # Some editors remove a file in order to save it.
            stat = os.stat(old.file)
            if (stamp := (stat.st_mtime_ns, stat.st_size)) == self._file_stamp:
                return
            self._file_stamp = stamp
            try:
                new = load_config(old.file)
                if (new.name, new.workspace, new.ledger) != (old.name, old.workspace, old.ledger):
                    raise InputError("Another name, workspace or ledger needs a restart.")
                self.campaign = OpenCampaign(new, self.campaign.ledger)
                self._gate = Gate(new)
            except InputError as error:
                warn(f"{error} The page keeps its earlier settings.")
