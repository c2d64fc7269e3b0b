"""Buy more training labels or stop, with the reason in plain sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from spanloop.campaign.budget import Budget
from spanloop.campaign.champion import SIGNIFICANT, paired_error
from spanloop.campaign.curve import Point
from spanloop.campaign.new_data import probe_to_ask, smallest_probe
from spanloop.campaign.state import State
from spanloop.campaign.stop_rules import REOPENING, StopRule, largest_gain, next_batch, stop_rule
from spanloop.campaign.trouble import Trouble, suspect_batches, trouble
from spanloop.campaign.verdicts import Verdict, verdict
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, money
from spanloop.forecast.curve import Forecast


@dataclass(frozen=True)
class Decision:
    rule: StopRule | None  # None: go on.
    batch: int  # The questions to ask next; 0 at a stop.
    sentence: str
    verdicts: dict[str, Verdict]
    trouble: Trouble | None = None
    advice: str | None = None  # On the size of the test set. It ends `sentence` too.


@lru_cache(maxsize=1)  # Fitting the curves is slow, and several callers ask about one state.
def decide(state: State) -> Decision:
    points, stop = state.curve.points, state.config.stop
    verdicts = {name: said for name in state.curve.sets if (said := verdict_on(state, name, points))}
    found = trouble(points, has_taken_off=TEST not in verdicts or verdicts[TEST].curve.can_tell)
    if found and found.kind == "flat" and any(one.watched and one.name != TEST for one in verdicts.values()):
        found = None  # The labels are bought for another set, and the test set need not gain from them.
    rule = stop_rule(stop, points[-1].f1 if points else None, verdicts, state.pool, state.budget, found)
    batch = 0 if rule else next_batch(state.pool, state.budget)
    advice = _too_small(state, verdicts[TEST]) if TEST in verdicts and not found else None
    sentences = [
        _why_stop(state, verdicts, rule) if rule else _why_go_on(state.budget, verdicts, batch, found),
        what_went_wrong(state, found) if found else None,
        *_saturated_sets(verdicts, rule),
        _new_questions(state) if rule in REOPENING else None,
        advice,
    ]
    return Decision(rule, batch, " ".join(filter(None, sentences)), verdicts, found, advice)


def verdict_on(state: State, name: str, points: Sequence[Point]) -> Verdict | None:
    """Judge one of the campaign's sets by these points of its curve."""
    probe = next((batch.details for batch in state.labels.probes if batch.details.set == name), None)
    whole_pool, found = len(state.labels.training) + state.pool.remaining, trouble(points, True)
    has_fallen = found is not None and found.kind == "falling"
    return verdict(name, state.curve.with_parts(points), state.config.stop, whole_pool, probe, has_fallen)


def what_went_wrong(state: State, found: Trouble) -> str:
    """Say what the labels have done to a curve in trouble. It names no annotator, as it reaches MLflow."""
    before, last = found.before, found.last
    labels = counted(last.labels - before.labels, "label")
    if state.spending.prices_labels and (paid := last.cost.budgeted - before.cost.budgeted):
        labels += f" ({money(paid, state.config.labels.currency)})"
    scores = f"from {before.f1:.1f} in round {before.round.number} to {last.f1:.1f}"
    if found.kind == "flat":
        return f"The last {labels} taught the model nothing that the test set shows: its score went {scores}."
    return (
        f"The last {labels} made the model worse: its score fell {scores}. "
        f"Check {suspect_batches(found, state.labels)}."
    )


def ranged(gain: Forecast) -> str:
    return f"{gain.value:z.1f} F1 ({gain.low:z.1f} to {gain.high:z.1f})"


def _why_stop(state: State, verdicts: dict[str, Verdict], rule: StopRule) -> str:
    stop = state.config.stop
    watched = [verdict for verdict in verdicts.values() if verdict.watched]
    names = " and ".join(verdict.name for verdict in watched)
    if rule == "target_f1":
        return f"Stop: F1 {state.curve.points[-1].f1:.1f} meets target_f1 ({stop.target_f1:g})."
    if rule == "pool":
        return _pool_is_empty(state)
    if rule in ("falling", "flat"):
        return f"Stop: the curve is {rule}."
    if rule == "saturation":
        assert stop.saturation
        return (
            f"Stop: saturation. F1 on {names} is likely at {100 * stop.saturation:g}% or more of what "
            f"the remaining {counted(state.pool.remaining, 'question')} would bring it to."
        )
    if rule == "min_gain":
        gain = largest_gain(watched)
        assert gain
        return (
            f"Stop: the next 100 labels should add {gain.value:z.2f} F1 ({gain.low:z.2f} to "
            f"{gain.high:z.2f}) on {names}, less than min_gain ({stop.min_gain:g})."
        )
    return _limit_is_reached(state, verdicts.get(TEST), rule)


def _pool_is_empty(state: State) -> str:
    pool = state.pool
    if not pool.free and not state.labels.asks:
        return "Stop: no question is left to ask, as all of the pool overlaps a test set (see holdout.by)."
    capped = " that per_context and max_contexts allow" if pool.free > pool.arrived else ""
    earlier = "earlier " if pool.arrived else ""
    return f"Stop: the pool is exhausted; every {earlier}question{capped} has been asked."


def _limit_is_reached(state: State, test: Verdict | None, limit: StopRule) -> str:
    spent = state.budget.spent
    if limit == "max_cost":
        used = f"{money(spent.budgeted, state.config.labels.currency)} spent"
    else:
        used = f"{counted(spent.labels, 'label')} bought"
    if state.labels.pending:
        used += f", {counted(state.labels.pending, 'question')} open"
    sentence = f"Stop: {limit} ({getattr(state.config.stop, limit):,.10g}) is reached, with {used}."
    more = min(state.pool.batch_size, state.pool.remaining)
    if test and (gain := test.gain(more)):
        labels = counted(state.budget.labels_on(more), "label")
        sentence += f" Another {labels} ({state.budget.quote(more)}) should add {ranged(gain)}."
    return sentence


def _why_go_on(budget: Budget, verdicts: dict[str, Verdict], batch: int, found: Trouble | None) -> str:
    offer = f"Continue: {budget.offer(batch)}"
    if found:
        return f"{offer}, since stop.{found.kind} is off."
    gains = {name: verdict.gain(batch) for name, verdict in verdicts.items() if verdict.watched}
    known = {name: gain for name, gain in gains.items() if gain}
    if not gains or len(known) < len(gains):
        return f"{offer}. It is too early to forecast what they will add."
    name = max(known, key=lambda name: known[name].value)
    where = "" if name == TEST else f" on {name}"
    return f"{offer} should add {ranged(known[name])}{where}."


def _saturated_sets(verdicts: dict[str, Verdict], rule: StopRule | None) -> list[str]:
    """Name the saturated sets, other than those that have just stopped the campaign."""
    sentences = []
    for name, found in verdicts.items():
        if found.saturated_at is not None and not (found.watched and rule == "saturation"):
            title = "The test set" if name == TEST else f"Unseen set {name}"
            sentences.append(f"{title} saturated at {counted(found.saturated_at, 'label')}.")
    return sentences


def _too_small(state: State, test: Verdict) -> str | None:
    """Say so if the test set cannot show the difference that the decision turns on, and what would help."""
    points, target = state.curve.with_parts(state.curve.points), state.config.stop.target_f1
    last = points[-1].scores[TEST]
    if target is not None and last.summary["f1_low"] < target <= last.f1:
        error, stake = last.f1 - last.summary["f1_low"], max(last.f1 - target, 1)
        doubt = f"F1 may be as low as {last.f1 - error:.1f}"
    elif (doubling := test.gain(points[-1].labels)) and doubling.high >= 1:
        error, stake = SIGNIFICANT * paired_error(last, points[-2].scores[TEST]), max(doubling.value, 1)
        doubt = (
            f"twice the labels should add {doubling.value:z.1f} F1, and it shows no gain below {error:.1f}"
        )
    else:
        return None
    if error <= stake:
        return None
    return f"The test set is too small to be sure: {doubt}.{_larger_test_set(state)}"


def _larger_test_set(state: State) -> str:
    """Offer twice the test questions. A size worked out from the scores would change with every round."""
    test_set = state.curve.sets[TEST]
    more = test_set.size
    offer = f" Another {counted(more, 'test question')} ({state.budget.quote(more)})"
    effect = "would narrow that by three tenths, on a new curve."
    if test_set.is_from_files:
        return f"{offer} in the test file {effect}"
    if state.config.holdout.unit == "context":  # The test set may take a fifth of the passages.
        passages = state.facts.pool_passages or 1
        spare = passages // 5 - len({ask.passage for ask in state.labels.asks if ask.held})
        available = spare * state.pool.free // passages
    else:
        available = state.pool.free // 2
    if available < more:
        return " The pool is too small for one of twice its size."
    budget = "" if state.budget.affordable(more) == more else " and a larger budget"
    return f"{offer}, with holdout.size: {2 * more}{budget}, {effect}"


def _new_questions(state: State) -> str | None:
    """Say why the questions that have arrived do not reopen the campaign."""
    stop, pool, probes = state.config.stop, state.pool, state.labels.probes
    if not pool.arrived:
        return None
    if not pool.unexamined:
        return probes[-1].details.reason if probes else None
    new, least = counted(pool.unexamined, "new question"), smallest_probe(stop, pool)
    if pool.unexamined < least:
        return f"The pool has {new}; a sample is checked once there are {least}."
    if not probe_to_ask(stop, pool, state.budget):
        return f"The pool has {new}, but the budget has no room to check them."
    return None
