"""Decide whether the loop goes on, and which labels it buys next."""

from dataclasses import dataclass

from spanloop.campaign import OpenCampaign
from spanloop.campaign.decision import decide
from spanloop.campaign.next_step import Purchase, Step, next_purchase, next_step
from spanloop.campaign.state import State
from spanloop.core.evaluation import both_kinds
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, duration, money
from spanloop.core.reporting import say


@dataclass(frozen=True)
class Plan:
    """What the loop does in its next pass."""

    round_line: str | None = None  # How the round went that has just finished. It quotes no data.
    stop: bool = False  # A stop rule holds, or people are at work on a batch.
    buy: Purchase | None = None  # None: there is still something to learn from what is bought.
    refit: bool = False  # Nothing more will be bought, and the champion is to learn from the test labels.
    distil: bool = False  # Nothing more will be bought, and a student is due.


def check_saturation(campaign: OpenCampaign, finished_round: int | None) -> Plan:
    """Apply the stop rules, and plan the next pass. If a round has just finished, say how it went."""
    state = campaign.state()
    line, step = None if finished_round is None else _round_line(state), next_step(state)
    if line:
        say(line)
    return Plan(
        round_line=line,
        stop=step in (Step.STOP, Step.WAIT),
        buy=next_purchase(state) if step in (Step.SAMPLE, Step.REQUEST_LABELS) else None,
        refit=step is Step.REFIT,
        distil=step is Step.DISTIL,
    )


def _round_line(state: State) -> str:
    point, decision = state.curve.points[-1], decide(state)
    test = point.scores[TEST].summary
    scores = f"F1 {test['f1']:.1f} ({test['f1_low']:.1f} to {test['f1_high']:.1f}), EM {test['em']:.1f}"
    scores += "".join(f", {name} {score.f1:.1f}" for name, score in point.scores.items() if name != TEST)
    cost = "" if point.cost.total is None else f", {money(point.cost.total, state.config.labels.currency)}"
    took = duration(point.round.seconds)
    line = f"Round {point.round.number}: {point.labels:,} labels{cost}, {scores}, in {took}."
    if kinds := both_kinds(test):
        line += f" {kinds}"
    if point.round.training and (point.round.training.blend or 1) < 1:
        line += f" It keeps {point.round.training.blend:.0%} of its training, as more scored no better."
    if point.round.training and (gain := point.round.training.assisted_gain) is not None:
        used = "uses" if point.round.training.assisted else "leaves out"
        given = counted(len(point.round.machine_labels), "answer")
        line += f" It {used} the assistant's {given}, which changed its score by {gain:+z.1f}."
    if state.curve.champion != point.round:
        line += f" {point.round.promotion}"
    return line if decision.rule else f"{line} {decision.sentence}"  # A run ends by saying why it stopped.
