"""sample batch -> request labels -> (augment) -> fine-tune -> evaluate -> check saturation -> next round"""

from prefect import flow
from prefect.states import Completed

from spanloop.campaign import IDLE, Campaign, Step, next_step, unjudged_probe
from spanloop.flows.runs import sole_run
from spanloop.ledger.lock import Busy
from spanloop.refresh import exchange_labels
from spanloop.state import State
from spanloop.tasks.announce import announce, leave_verdict
from spanloop.tasks.augment import augment
from spanloop.tasks.check_saturation import check_saturation, judge_probe
from spanloop.tasks.evaluate import evaluate
from spanloop.tasks.fine_tune import fine_tune, open_round
from spanloop.tasks.prepare import check_setup, take_in
from spanloop.tasks.promote import promote
from spanloop.tasks.request_labels import request_labels
from spanloop.tasks.sample import sample_batch
from spanloop.tasks.track import track


@flow(name="spanloop-campaign", persist_result=False, retries=0, log_prints=False)
def run_campaign(config: str = "spanloop.yaml", rounds: int | None = None) -> object:
    """Advance the campaign as far as it can go, or by `rounds` rounds. Returns its state, as in `status`."""
    try:
        with sole_run(config) as campaign:
            take_in(campaign)
            _advance(campaign, rounds)
            return leave_verdict(campaign)
    except Busy as busy:  # No failure: the other run does the work.
        return Completed(name="Skipped", message=str(busy))


def _advance(campaign: Campaign, rounds: int | None) -> None:
    finished, checked = 0, False
    while finished != rounds and (state := _with_work(campaign)):
        if not checked:
            check_setup(campaign)
            checked = True
            if state.scored:  # A killed run may have left a champion untold, which the next would replace.
                _publish(campaign)
        else:
            finished += _take_step(campaign, state)


def _with_work(campaign: Campaign) -> State | None:
    state = campaign.state()
    if next_step(state) in IDLE:
        _publish(campaign)
        # Labels may have come while we trained or tracked, and their event was dropped because we ran.
        exchange_labels(campaign)
        state = campaign.state()
    return None if next_step(state) in IDLE else state


def _take_step(campaign: Campaign, state: State) -> bool:
    """Returns whether it finished a round that trained on labels."""
    match next_step(state):
        case Step.SAMPLE_TEST | Step.SAMPLE_PROBE | Step.SAMPLE_BATCH | Step.REQUEST_LABELS:
            if batch_id := sample_batch(campaign):
                request_labels(campaign, batch_id)
        case Step.FINE_TUNE:
            round_id = open_round(campaign)
            variants = augment(campaign, round_id) if campaign.config.augment.eda else None
            fine_tune(campaign, round_id, variants)
        case Step.EVALUATE if state.latest:
            evaluate(campaign, state.latest.id)
            promote(campaign)
            if state.latest.id not in state.scores:
                check_saturation(campaign)
                _publish(campaign)
                return state.latest.number > 0
        case Step.PROMOTE:
            promote(campaign)
            _publish(campaign)
        case Step.JUDGE_PROBE if (probe := unjudged_probe(state)) and state.champion:
            evaluate(campaign, state.champion.id, only=[probe.details["set"]])
            judge_probe(campaign)
    return False


def _publish(campaign: Campaign) -> None:
    track(campaign)
    announce(campaign)
