"""The campaign: sample a batch, request labels, fine-tune, evaluate, check saturation, and round again."""

from prefect import flow
from prefect.states import Completed

from spanloop.campaign import OpenCampaign
from spanloop.core.errors import Busy
from spanloop.flows.runs import sole_run
from spanloop.steps.check_saturation import Plan
from spanloop.tasks.campaign import (
    ask_assistant,
    audition,
    augment,
    check_saturation,
    check_setup,
    distil,
    evaluate,
    exchange_labels,
    fine_tune,
    judge_probe,
    leave_verdict,
    open_round,
    promote,
    publish,
    refit,
    request_labels,
    sample_batch,
    take_in,
    train_parts,
)


@flow(name="spanloop-campaign", persist_result=False, retries=0, log_prints=False)
def run_campaign(config: str = "spanloop.yaml", rounds: int | None = None) -> object:
    """Advance the campaign as far as it can go, or by `rounds` rounds. Returns its state, as in `status`."""
    try:
        with sole_run(config) as campaign:
            advance(campaign, rounds)
            return leave_verdict(campaign)
    except Busy as busy:  # No failure: the other run does the work.
        return Completed(name="Skipped", message=str(busy))


def advance(campaign: OpenCampaign, rounds: int | None) -> None:
    """Go round until `check_saturation` says stop. A step that finds its work done does nothing."""
    take_in(campaign)
    exchange_labels(campaign)
    if rounds != 0:
        check_setup(campaign)
    plan = Plan()  # The first pass buys nothing. It learns from what earlier runs have bought.
    rounds_done = 0
    while not plan.stop and rounds_done != rounds:
        if plan.buy and (batch_id := sample_batch(campaign, plan.buy)):
            request_labels(campaign, batch_id)
        if campaign.config.assistant:
            ask_assistant(campaign)
        if round_id := open_round(campaign):
            variants = augment(campaign, round_id) if campaign.config.augment.eda else None
            fine_tune(campaign, round_id, variants)
        finished_round = evaluate(campaign)
        train_parts(campaign)
        promote(campaign)
        judge_probe(campaign)
        if campaign.config.assistant:
            audition(campaign)
        publish(campaign)
        exchange_labels(campaign)  # Those that came meanwhile could start no run, since this one was at work.
        plan = check_saturation(campaign, finished_round)
        if plan.refit:
            refit(campaign)
            publish(campaign)
        if plan.distil:
            distil(campaign)
            publish(campaign)
        if finished_round:  # Round 0 does not count.
            rounds_done += 1
