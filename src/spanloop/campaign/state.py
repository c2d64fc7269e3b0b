"""Where a campaign stands: its settings and its ledger, read at one moment."""

import time
from dataclasses import dataclass

from spanloop.campaign.assistant import AssistantState, read_assistant
from spanloop.campaign.batch_size import GROWTH
from spanloop.campaign.budget import Budget
from spanloop.campaign.curve import CurveState, read_curve
from spanloop.campaign.evaluation_sets import evaluation_sets
from spanloop.campaign.holdout import takes_documents
from spanloop.campaign.labels import LabelState, is_done
from spanloop.campaign.pool import PoolState, read_pool
from spanloop.campaign.spending import Spending
from spanloop.config import Config
from spanloop.core.example import TEST, digest
from spanloop.core.price import Price
from spanloop.ledger import Transaction, batches, facts, labels, machine_answers, prices, rounds, surplus
from spanloop.ledger.batches import BatchProgress
from spanloop.ledger.facts import Facts
from spanloop.ledger.machine_answers import MachineAnswer
from spanloop.ledger.rounds import Round


@dataclass(frozen=True, eq=False)
class State:
    """Read in one transaction and never changed. A rule takes the parts of it that it needs."""

    config: Config
    now: float
    new_data: bool  # The files have changed since they were taken in.
    facts: Facts
    labels: LabelState
    pool: PoolState
    curve: CurveState
    spending: Spending
    budget: Budget
    assistant: AssistantState | None = None

    @property
    def checkpoint_answers(self) -> bool | None:
        """Does the starting checkpoint answer questions already? None: no run has looked at it yet."""
        return self.facts.checkpoints.get(self.config.model.name)

    @property
    def split_key(self) -> str:
        """A digest of all that decides which questions of the pool are test data."""
        versions = [(name, test_set.version) for name, test_set in self.curve.sets.items()]
        test_batches = [batch.id for batch in self.labels.batches if batch.role != "train"]
        whole = [batch.id for batch in self.labels.batches if takes_documents(self.config.holdout, batch)]
        return digest(self.facts.files, self.config.holdout.key, versions, test_batches, *whole)

    @property
    def split_is_stale(self) -> bool:
        return self.facts.files is not None and self.facts.split != self.split_key

    @property
    def reopened_test_batch(self) -> BatchProgress | None:
        """A batch of the test set that people must label again, because too many labels were withdrawn."""
        if TEST in self.facts.sets or self.budget.is_spent or not self.config.labels.asks_people:
            return None
        closed = (self.labels.progress(b) for b in self.labels.batches if b.role == "test" and b.closed_at)
        return next(
            (batch for batch in closed if batch.done < self.config.labels.min_done * batch.size), None
        )

    @property
    def batch_is_done(self) -> bool:
        """Is a batch open that the loop may go on from?"""
        batch = self.labels.open_batch
        return batch is not None and is_done(batch, self.config.labels, self.budget.is_spent, self.now)


def read_state(db: Transaction, config: Config, new_data: bool = False) -> State:
    known, all_rounds = facts.read(db), rounds.all_rounds(db)
    labelled = read_labels(db)
    answers = machine_answers.all_answers(db)
    spending = spending_of(labelled, all_rounds, prices.history(db, config.labels.price), answers)
    sets = evaluation_sets(known.sets, labelled, config.language)
    budget = Budget(
        config.stop,
        config.labels,
        spending.price,
        spending.so_far,
        reserved=labelled.reserved,
        round_seconds=_seconds_ahead(config, all_rounds, buys_test_set=TEST not in known.sets),
    )
    return State(
        config=config,
        now=time.time(),
        new_data=new_data,
        facts=known,
        labels=labelled,
        pool=read_pool(db, config, known, budget, len(labelled.training)),
        curve=read_curve(db, config, all_rounds, sets, labelled, spending, known.champion),
        spending=spending,
        budget=budget,
        assistant=read_assistant(db, config.assistant, answers, known) if config.assistant else None,
    )


def read_labels(db: Transaction) -> LabelState:
    return LabelState(batches.all_batches(db), batches.all_asks(db), labels.history(db), surplus.entries(db))


def _seconds_ahead(config: Config, all_rounds: list[Round], buys_test_set: bool) -> float:
    """Estimate the computing that one more batch leads to: its round, and then the refit."""
    last = next((round_.seconds for round_ in reversed(all_rounds) if round_.role == "round"), 0)
    seconds = last * GROWTH if config.sampling.batch is None else last
    return 2.5 * seconds if config.champion.refit and buys_test_set else seconds


def spending_of(
    labelled: LabelState, all_rounds: list[Round], price_history: list[Price], answers: list[MachineAnswer]
) -> Spending:
    test_batches = {batch.id for batch in labelled.batches if batch.role != "train"}
    test_questions = {ask.question_id for ask in labelled.asks if ask.batch_id in test_batches}
    compute = [(round_.opened_at, round_.seconds) for round_ in all_rounds]
    compute += [(batch.opened_at, batch.details.seconds) for batch in labelled.training_batches]
    return Spending(labelled.history, test_questions, compute, price_history, answers)
