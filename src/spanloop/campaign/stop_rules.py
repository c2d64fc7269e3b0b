"""The rules that end a campaign. docs/roi.md describes them."""

from collections.abc import Mapping
from typing import Literal

from spanloop.campaign.budget import Budget
from spanloop.campaign.pool import PoolState
from spanloop.campaign.trouble import Trouble
from spanloop.campaign.verdicts import Verdict
from spanloop.config import Stop
from spanloop.forecast.curve import Forecast

StopRule = Literal["target_f1", "pool", "falling", "flat", "saturation", "min_gain", "max_labels", "max_cost"]

# The rules that new questions may overturn.
REOPENING: tuple[StopRule, ...] = ("pool", "flat", "saturation", "min_gain")


def stop_rule(
    stop: Stop,
    last_f1: float | None,
    verdicts: Mapping[str, Verdict],
    pool: PoolState,
    budget: Budget,
    trouble: Trouble | None = None,
) -> StopRule | None:
    """Find the first rule that holds. None: the campaign should buy another batch."""
    if stop.target_f1 is not None and last_f1 is not None and last_f1 >= stop.target_f1:
        return "target_f1"
    if not pool.remaining:
        return "pool"
    if trouble and getattr(stop, trouble.kind) and next_batch(pool, budget):
        return trouble.kind
    watched = [verdict for verdict in verdicts.values() if verdict.watched]
    if watched and all(one.can_stop for one in watched) and all(name in verdicts for name in stop.watch):
        if stop.saturation is not None and all(verdict.saturated_at is not None for verdict in watched):
            return "saturation"
        # Even the upper end must be below it: the median alone stops too early on a noisy curve.
        if stop.min_gain is not None and (gain := largest_gain(watched)) and gain.high < stop.min_gain:
            return "min_gain"
    if not next_batch(pool, budget):
        return budget.room.limit or "max_labels"
    return None


def largest_gain(verdicts: list[Verdict]) -> Forecast | None:
    """Forecast the next 100 labels on the set that they may help most. None: some set cannot tell yet."""
    gains = [gain for verdict in verdicts if (gain := verdict.gain(100))]
    return max(gains, key=lambda gain: gain.high) if len(gains) == len(verdicts) else None


def next_batch(pool: PoolState, budget: Budget) -> int:
    """Count the questions of the next training batch."""
    return budget.affordable(min(pool.batch_size, pool.remaining))
