"""Buy more labels or stop, with the reason in a plain sentence."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from spanloop.config import TEST
from spanloop.phrases import counted, duration, money
from spanloop.roi import budget
from spanloop.roi.curve import Forecast
from spanloop.roi.verdicts import Verdict, verdict
from spanloop.state import State

# The rules that new questions may overturn.
REOPENING = ("pool", "saturation", "min_gain")


@dataclass(frozen=True)
class Decision:
    rule: str | None  # The key under `stop` that ends the campaign, or "pool". None: go on.
    batch: int  # The questions to ask next; 0 at a stop.
    sentence: str
    verdicts: dict[str, Verdict]


@lru_cache(maxsize=1)
def decide(state: State) -> Decision:
    verdicts = {name: found for name in state.sets if (found := verdict(state, name))}
    batch = budget.affordable(state, min(state.batch_size, state.remaining))
    rule, lead = _stop(state, verdicts, batch) or (None, _go_on(state, verdicts, batch))
    remarks = [lead, *_other_sets(verdicts, rule), _too_small(state, verdicts), _new_questions(state, rule)]
    return Decision(rule, 0 if rule else batch, " ".join(filter(None, remarks)), verdicts)


def price_of(state: State, labels: int) -> str:
    """Such as "60 USD, about 1.5 hours"."""
    price = state.spending.next_label
    cost = money(None if price is None else price * labels, state.config.labels.currency)
    settings = state.config.labels
    timed = settings.asks_people or settings.cost_per_hour is not None
    return f"{cost}, about {duration(labels * state.spending.pace)}" if timed else cost


def ranged(gain: Forecast) -> str:
    return f"{gain.value:z.1f} F1 ({gain.low:z.1f} to {gain.high:z.1f})"


def _stop(state: State, verdicts: dict[str, Verdict], batch: int) -> tuple[str, str] | None:
    stop = state.config.stop
    if stop.target_f1 is not None and state.points and state.points[-1].f1 >= stop.target_f1:
        return "target_f1", f"Stop: F1 {state.points[-1].f1:.1f} meets target_f1 ({stop.target_f1:g})."
    if not state.free and not state.asks:
        return (
            "pool",
            "Stop: no question is left to ask, as all of the pool overlaps a test set (see holdout.by).",
        )
    if not state.remaining:
        capped = " that per_context and max_contexts allow" if state.free > state.arrived else ""
        earlier = "earlier " if state.arrived else ""
        return "pool", f"Stop: the pool is exhausted; every {earlier}question{capped} has been asked."

    watched = [own for own in verdicts.values() if own.watched]
    if watched and all(name in verdicts for name in stop.watch):
        names = " and ".join(own.name for own in watched)
        if stop.saturation is not None and all(own.saturated_at is not None for own in watched):
            return "saturation", (
                f"Stop: saturation. F1 on {names} is likely at {100 * stop.saturation:g}% or more of what "
                f"the remaining {counted(state.remaining, 'question')} would bring it to."
            )
        gains = [gain for own in watched if (gain := own.gain(100))]
        if stop.min_gain is not None and len(gains) == len(watched):
            # Even the upper end: the median alone stops too early on a noisy curve.
            most = max(gains, key=lambda gain: gain.high)
            if most.high < stop.min_gain:
                return "min_gain", (
                    f"Stop: the next 100 labels should add {most.value:z.2f} F1 ({most.low:z.2f} to "
                    f"{most.high:z.2f}) on {names}, less than min_gain ({stop.min_gain:g})."
                )

    if batch:
        return None
    limit = budget.room(state).limit or "max_labels"
    spent, currency = state.spending.so_far, state.config.labels.currency
    used = f"{counted(spent.labels, 'label')} bought"
    if limit == "max_cost":
        used = f"{money(spent.total, currency)} spent"
    used += f", {counted(state.pending, 'question')} open" if state.pending else ""
    sentence = f"Stop: {limit} ({getattr(stop, limit):,.10g}) is reached, with {used}."
    more = min(state.batch_size, state.remaining)
    if TEST in verdicts and (gain := verdicts[TEST].gain(more)):
        sentence += f" Another {counted(more, 'label')} ({price_of(state, more)}) should add {ranged(gain)}."
    return limit, sentence


def _go_on(state: State, verdicts: dict[str, Verdict], batch: int) -> str:
    labels = batch + budget.overlapping(state.config, batch)
    offer = f"Continue: {counted(labels, 'more label')} ({price_of(state, labels)})"
    gains = {own.name: own.gain(batch) for own in verdicts.values() if own.watched}
    known = {name: gain for name, gain in gains.items() if gain}
    if not gains or len(known) < len(gains):
        return f"{offer}. It is too early to forecast what they will add."
    name = max(known, key=lambda name: known[name].value)
    return f"{offer} should add {ranged(known[name])}{'' if name == TEST else f' on {name}'}."


def _other_sets(verdicts: dict[str, Verdict], rule: str | None) -> list[str]:
    return [
        f"{'The test set' if own.name == TEST else f'Unseen set {own.name}'} saturated at "
        f"{counted(own.saturated_at, 'label')}."
        for own in verdicts.values()
        if own.saturated_at is not None and not (own.watched and rule == "saturation")
    ]


def _too_small(state: State, verdicts: dict[str, Verdict]) -> str | None:
    """Can the test set show the difference that the decision turns on?"""
    if TEST not in verdicts:
        return None
    last, size, target = state.points[-1], state.sets[TEST].size, state.config.stop.target_f1
    if target is not None and last.scores[TEST].summary["f1_low"] < target <= last.f1:
        error, stake = last.f1 - last.scores[TEST].summary["f1_low"], max(last.f1 - target, 1)
        doubt = f"F1 may be as low as {last.f1 - error:.1f}"
    elif doubling := verdicts[TEST].gain(last.labels):
        change = np.subtract(last.scores[TEST].resamples, state.points[-2].scores[TEST].resamples)
        error, stake = 1.96 * float(change.std()), max(doubling.value, 1)
        doubt = (
            f"twice the labels should add {doubling.value:z.1f} F1, and it shows no gain below {error:.1f}"
        )
    else:
        return None
    if error <= stake:
        return None
    needed = 50 * math.ceil(size * (error / stake) ** 2 / 50)  # The error falls with the size's root.
    advice = f"It has {size:,} questions and needs about {needed:,}."
    return f"The test set is too small to be sure: {doubt}. {advice}"


def _new_questions(state: State, rule: str | None) -> str | None:
    if rule not in REOPENING or not state.arrived:
        return None
    if not state.unexamined:
        probe = next((batch for batch in reversed(state.batches) if batch.role == "probe"), None)
        return probe.details.get("reason") if probe else None
    new, least = counted(state.unexamined, "new question"), budget.probe_minimum(state)
    if state.unexamined < least:
        return f"The pool has {new}; a sample is checked once there are {least}."
    return (
        None
        if budget.probe_to_ask(state)
        else f"The pool has {new}, but the budget has no room to check them."
    )
