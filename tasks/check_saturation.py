from spanloop import drift
from spanloop.campaign import Campaign, unjudged_probe
from spanloop.config import TEST
from spanloop.console import say
from spanloop.ledger import batches, facts, rounds
from spanloop.phrases import duration, money
from spanloop.roi.decision import decide
from spanloop.tasks.step import step


@step
def check_saturation(campaign: Campaign) -> str | None:
    """End a round with one line: its scores, and whether to go on. Returns the rule that stops it."""
    state = campaign.state()
    point, decision = state.points[-1], decide(state)
    test = point.scores[TEST].summary
    scores = f"F1 {test['f1']:.1f} ({test['f1_low']:.1f} to {test['f1_high']:.1f}), EM {test['em']:.1f}"
    scores += "".join(f", {name} {score.f1:.1f}" for name, score in point.scores.items() if name != TEST)
    cost = "" if point.cost.total is None else f", {money(point.cost.total, campaign.config.labels.currency)}"
    took = duration(point.round.seconds)
    line = f"Round {point.round.number}: {point.labels:,} labels{cost}, {scores}, in {took}."
    if state.champion and state.champion.id != point.round.id:
        line += f" {point.round.promotion}"
    say(line if decision.rule else f"{line} {decision.sentence}")  # A run ends by saying why it stopped.
    return decision.rule


@step
def judge_probe(campaign: Campaign) -> bool:
    """Reopen the campaign if the champion does worse on the sample of new questions than on the test set."""
    state = campaign.state()
    probe, champion = unjudged_probe(state), state.champion
    if probe is None or champion is None:
        return False
    with campaign.ledger.write() as db:
        worse, reason = False, "Every question in the sample of new ones was skipped, so it shows nothing."
        if sample := state.sets.get(probe.details["set"]):
            worse, reason = drift.compare(
                *(
                    (own.examples(db), rounds.predictions(db, champion.id, own.identity))
                    for own in (state.sets[TEST], sample)
                )
            )
        batches.note(db, probe, {"worse": worse, "reason": reason})
        if worse:
            facts.put(db, "rest", None)
    if worse:
        say(reason)
    return worse
