"""Decide whether the loop goes on, and which labels it buys next."""

from dataclasses import dataclass

from spanloop.campaign import OpenCampaign
from spanloop.campaign.decision import decide
from spanloop.campaign.next_step import Purchase, Step, next_purchase, next_step
from spanloop.campaign.state import State
from spanloop.core.example import TEST
from spanloop.core.phrases import duration, money
from spanloop.core.reporting import say


@dataclass(frozen=True)
class Plan:
    """What the loop does in its next pass."""

    stop: bool = False  # A stop rule holds, or people are at work on a batch.
    buy: Purchase | None = None  # None: there is still something to learn from what is bought.


def check_saturation(campaign: OpenCampaign, finished_round: int | None) -> Plan:
    """Apply the stop rules, and plan the next pass. If a round has just finished, say how it went."""
    state = campaign.state()
    if finished_round is not None:
        say(_round_line(state))
    step = next_step(state)
    if step in (Step.STOP, Step.WAIT):
        return Plan(stop=True)
    if step in (Step.SAMPLE, Step.REQUEST_LABELS):
        return Plan(buy=next_purchase(state))
    return Plan()


def _round_line(state: State) -> str:
    point, decision = state.curve.points[-1], decide(state)
    test = point.scores[TEST].summary
    scores = f"F1 {test['f1']:.1f} ({test['f1_low']:.1f} to {test['f1_high']:.1f}), EM {test['em']:.1f}"
    scores += "".join(f", {name} {score.f1:.1f}" for name, score in point.scores.items() if name != TEST)
    cost = "" if point.cost.total is None else f", {money(point.cost.total, state.config.labels.currency)}"
    took = duration(point.round.seconds)
    line = f"Round {point.round.number}: {point.labels:,} labels{cost}, {scores}, in {took}."
    if state.curve.champion != point.round:
        line += f" {point.round.promotion}"
    return line if decision.rule else f"{line} {decision.sentence}"  # A run ends by saying why it stopped.
