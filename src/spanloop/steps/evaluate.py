"""Score the latest round's model."""

import time

from spanloop.campaign import OpenCampaign
from spanloop.campaign.next_step import sets_to_evaluate
from spanloop.core.example import TEST
from spanloop.ledger import rounds
from spanloop.steps.models import answer_sets


def evaluate(campaign: OpenCampaign) -> int | None:
    """Score the latest model on the sets that it lacks. Returns its round's number if that finishes it."""
    state, began = campaign.state(), time.monotonic()
    latest, names = state.curve.latest, sets_to_evaluate(state)
    if latest is None or not names:
        return None
    answer_sets(campaign, latest, [state.curve.sets[name] for name in names])
    if TEST not in names:  # A set that comes later must not change what the round cost.
        return None
    with campaign.ledger.write() as db:
        rounds.add_seconds(db, latest.id, time.monotonic() - began)
    return latest.number
