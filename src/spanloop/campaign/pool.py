"""The part of the state that says what is left to ask."""

from dataclasses import dataclass, replace

import numpy as np

from spanloop.campaign.batch_size import growing_batch
from spanloop.campaign.budget import Budget
from spanloop.config import Config, Sampling
from spanloop.core.example import digest
from spanloop.ledger import Transaction, pool
from spanloop.ledger.facts import Facts


@dataclass(frozen=True)
class PoolState:
    free: int  # Questions that are neither asked nor test data.
    batch_size: int
    # Questions that came after the campaign had stopped are not trained on until a probe admits them.
    arrived: int = 0
    unexamined: int = 0  # Of those that arrived, the ones that no probe was drawn from.
    held: int = 0  # Unasked questions that overlap a test set.
    exhausted: bool = False  # The caps under `sampling` leave nothing to ask.

    @property
    def remaining(self) -> int:
        """The questions that a training batch may still take."""
        return 0 if self.exhausted else self.free - self.arrived


def read_pool(db: Transaction, config: Config, facts: Facts, budget: Budget, labels: int) -> PoolState:
    """Count what is left of the pool, and size the batch that follows so many training labels."""
    arrivals = facts.rest if config.stop.probe else None
    state = PoolState(
        free=pool.count_free(db),
        batch_size=config.sampling.batch_size(facts.pool_at_start),
        arrived=pool.count_free(db, arrivals.admitted) if arrivals else 0,
        unexamined=pool.count_free(db, arrivals.examined) if arrivals else 0,
        held=pool.count_held(db),
        exhausted=facts.exhausted == sampling_key(facts, config.sampling),
    )
    if config.sampling.batch is not None:
        return state
    return replace(state, batch_size=growing_batch(labels, budget.affordable(state.remaining)))


def admitted(db: Transaction, config: Config, facts: Facts) -> np.ndarray:
    """List the ids of the free questions that may be learned from: not those that wait for a probe."""
    ids = pool.free(db)[0]
    return ids[ids <= facts.rest.admitted] if facts.rest and config.stop.probe else ids


def sampling_key(facts: Facts, sampling: Sampling) -> str:
    """Digest all that could let a sampler find questions again, after it has found none."""
    return digest(facts.files, sampling.per_context, sampling.max_contexts)
