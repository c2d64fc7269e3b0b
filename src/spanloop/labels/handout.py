"""The open questions that may be sent out, to a file or to Label Studio."""

import math

from spanloop.ledger.batches import Ask
from spanloop.roi import budget
from spanloop.state import State


def open_asks(state: State) -> list[Ask]:
    """Those on one passage together. A limit that was lowered since they were asked leaves some out."""
    left = _labels_left(state)
    by_passage: dict[int, list[Ask]] = {}
    for ask in state.asks:
        if 0 < ask.needs <= left:
            by_passage.setdefault(ask.passage, []).append(ask)
            left -= ask.needs
    return [ask for asks in by_passage.values() for ask in asks]


def _labels_left(state: State) -> float:
    stop, spent, price = state.config.stop, state.spending.so_far, state.spending.next_label
    if budget.is_spent(state.config, spent):
        return 0
    left = math.inf if stop.max_labels is None else stop.max_labels - spent.labels
    if stop.max_cost is not None and price:
        # Rounded up: the batch waits until the limit is reached, which takes this last label.
        left = min(left, math.ceil((stop.max_cost - (spent.total or 0)) / price - 1e-6))
    return left
