"""Decide whether the loop goes on, and which labels it buys next."""

from dataclasses import dataclass, replace

from spanloop.campaign import OpenCampaign, new_data
from spanloop.campaign.decision import decide
from spanloop.campaign.next_step import Purchase, Step, next_purchase, next_step, probe_to_judge
from spanloop.campaign.state import State
from spanloop.core.example import TEST
from spanloop.core.phrases import duration, money
from spanloop.core.reporting import say
from spanloop.ledger import batches, facts, rounds
from spanloop.ledger.facts import Facts
from spanloop.steps.evaluate import evaluate_on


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
    if step is Step.JUDGE_PROBE:
        judge_probe(campaign, state)
    return Plan()


def judge_probe(campaign: OpenCampaign, state: State) -> None:
    """Reopen the campaign if the champion does worse on the sample of new questions than on the test set."""
    probe, champion = probe_to_judge(state), state.curve.champion_point
    assert probe and champion
    worse, reason = False, "Every question in the sample of new ones was skipped, so it shows nothing."
    if sample := state.curve.sets.get(probe.details.set):
        if sample.name not in champion.scores:
            evaluate_on(campaign, state, champion.round, [sample.name])
        with campaign.ledger.read() as db:
            on_test, on_sample = (
                (test_set.examples(db), rounds.predictions(db, champion.round.id, test_set.identity))
                for test_set in (state.curve.sets[TEST], sample)
            )
        worse, reason = new_data.is_worse(on_test, on_sample)
    with campaign.ledger.write() as db:
        batches.set_details(db, probe.id, replace(probe.details, worse=worse, reason=reason))
        if worse:
            facts.update(db, Facts(rest=None))
    if worse:
        say(reason)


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
