"""New questions in a stopped campaign: when to label a sample of them, and whether that reopens it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spanloop.campaign.budget import Budget
from spanloop.campaign.champion import SIGNIFICANT
from spanloop.campaign.evaluation_sets import score
from spanloop.campaign.pool import PoolState
from spanloop.config import Stop
from spanloop.core.example import Example
from spanloop.ledger.rounds import Predictions, Score

AnsweredSet = tuple[Sequence[Example], Predictions]


def probe_to_ask(stop: Stop, pool: PoolState, budget: Budget) -> int:
    """Count the new questions to have labelled now. It is 0 until enough have arrived and can be paid for."""
    size = budget.affordable(min(stop.probe, pool.unexamined))
    return size if size >= smallest_probe(stop, pool) else 0


def smallest_probe(stop: Stop, pool: PoolState) -> int:
    return max(min(stop.probe, pool.batch_size), 1)


def is_worse(test: AnsweredSet, new: AnsweredSet, language: str | None = None) -> tuple[bool, str]:
    """Does the champion do worse on the new questions, beyond noise? Also says so in a sentence."""
    before, now = _against_one_answer(*test, language), _against_one_answer(*new, language)
    noise = SIGNIFICANT * float(np.hypot(np.std(before.resamples), np.std(now.resamples)))
    worse = before.f1 - now.f1 > noise
    found = (
        f"the champion scores {now.f1:.1f} F1 on {len(new[0]):,} of them and {before.f1:.1f} on the test set "
        f"(noise ± {noise:.1f})"
    )
    return worse, f"New questions {'reopen the campaign' if worse else 'give no reason to go on'}: {found}."


def _against_one_answer(examples: Sequence[Example], answers: Predictions, language: str | None) -> Score:
    # F1 is higher against several gold answers, which would make any set with just one look harder.
    return score([replace(e, answers=(e.answers or ())[:1], aliases=()) for e in examples], answers, language)
