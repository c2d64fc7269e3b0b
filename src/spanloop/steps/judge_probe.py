"""Decide whether new questions are worth more labels."""

from dataclasses import replace

from spanloop.campaign import OpenCampaign, new_data
from spanloop.campaign.next_step import Step, next_step, probe_to_judge
from spanloop.core.example import TEST
from spanloop.core.reporting import say
from spanloop.ledger import batches, facts, rounds
from spanloop.ledger.facts import Facts
from spanloop.steps.models import answer_sets


def judge_probe(campaign: OpenCampaign) -> None:
    """Reopen the campaign if the champion does worse on the sample of new questions than on the test set."""
    state = campaign.state()
    if next_step(state) is not Step.JUDGE_PROBE:
        return
    probe, champion = probe_to_judge(state), state.curve.probed_point
    assert probe and champion
    worse, reason = False, "Every question in the sample of new ones was skipped, so it shows nothing."
    if sample := state.curve.sets.get(probe.details.set):
        if sample.name not in champion.scores:
            answer_sets(campaign, champion.round, [sample])
        with campaign.ledger.read() as db:
            on_test, on_sample = (
                (test_set.examples(db), rounds.predictions(db, champion.round.id, test_set.identity))
                for test_set in (state.curve.sets[TEST], sample)
            )
        worse, reason = new_data.is_worse(on_test, on_sample, campaign.config.language)
    with campaign.ledger.write() as db:
        batches.set_details(db, probe.id, replace(probe.details, worse=worse, reason=reason))
        if worse:
            facts.update(db, Facts(rest=None))
    if worse:
        say(reason)
