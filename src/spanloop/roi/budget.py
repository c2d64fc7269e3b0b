"""How many more labels the limits allow. Open questions count as bought."""

import math
import sys
from typing import NamedTuple

from spanloop.config import TEST, Config
from spanloop.roi.cost import Cost
from spanloop.state import State

MAX_HOLDOUT = 500


class Room(NamedTuple):
    labels: int
    limit: str | None  # The key under `stop` that sets it.


def room(state: State) -> Room:
    stop, spent = state.config.stop, state.spending.so_far
    promised = sum(outcome.reserve for outcome in state.outcomes.values())
    rooms = [Room(sys.maxsize, None)]
    if stop.max_labels is not None:
        rooms.append(Room(max(stop.max_labels - spent.labels - promised, 0), "max_labels"))
    if stop.max_cost is not None and (price := state.spending.next_label):
        # The labels are of no use without the round that trains on them.
        round_hours = state.rounds[-1].seconds / 3600 if state.rounds else 0
        left = stop.max_cost - (spent.total or 0) - round_hours * (state.config.labels.compute_per_hour or 0)
        rooms.append(Room(max(math.floor(left / price + 1e-6) - promised, 0), "max_cost"))
    return min(rooms, key=lambda option: option.labels)


def is_spent(config: Config, spent: Cost) -> bool:
    """Has a limit been reached? Then not even open questions are handed out."""
    stop = config.stop
    by_labels = stop.max_labels is not None and spent.labels >= stop.max_labels
    return by_labels or (stop.max_cost is not None and (spent.total or 0) >= stop.max_cost)


def overlapping(config: Config, questions: int) -> int:
    """How many questions of a batch go to two people."""
    return round(config.labels.overlap * questions) if config.labels.asks_people else 0


def affordable(state: State, questions: int) -> int:
    """The largest batch, up to this size, that fits the limits even if every pair needs a third person."""
    labels = room(state).labels
    questions = min(questions, labels)
    while questions + 2 * overlapping(state.config, questions) > labels:
        questions -= 1
    return questions


def holdout_to_ask(state: State) -> int:
    """The questions to add to the campaign's own test set now."""
    if TEST in state.facts.get("sets", {}):
        return 0
    size = state.config.holdout.size
    if TEST not in state.sets:
        usual = min(MAX_HOLDOUT, state.free // 5, affordable(state, 3 * MAX_HOLDOUT) // 3)
        return affordable(state, size or max(usual, 1))
    reached = max(batch.details["size"] for batch in state.batches if batch.role == "test")
    return affordable(state, size - reached) if size and size > reached else 0


def probe_to_ask(state: State) -> int:
    """The new questions to have labelled before a stopped campaign reopens. A trickle must first add up."""
    size = affordable(state, min(state.config.stop.probe, state.unexamined))
    return size if size >= probe_minimum(state) else 0


def probe_minimum(state: State) -> int:
    return max(min(state.config.stop.probe, state.batch_size), 1)
