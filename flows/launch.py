"""Start a campaign's flows from a command or a program. A deployment's worker starts its flow itself."""

from numbers import Integral

from spanloop.campaign import OpenCampaign
from spanloop.campaign.events import announce_news
from spanloop.campaign.faults import note_fault
from spanloop.campaign.next_step import is_idle
from spanloop.core.errors import InputError
from spanloop.flows.engine import prefect_engine
from spanloop.labels.request import exchange_labels
from spanloop.ledger import facts
from spanloop.ledger.facts import Facts
from spanloop.ledger.lock import campaign_lock
from spanloop.steps.distil import check_can_distil
from spanloop.steps.prepare import take_in
from spanloop.tracking import catch_up


def launch(campaign: OpenCampaign, rounds: int | None) -> None:
    """Run the flow, unless it would find nothing to do. Raises Busy if another run holds the campaign."""
    if rounds is not None and (not isinstance(rounds, Integral) or rounds < 0):
        raise InputError("The number of rounds (--rounds) must be a whole number, 0 or more.")
    with campaign_lock(campaign.ledger):
        try:
            if _needs_flow(campaign, rounds):
                _run_flow(campaign, rounds)
        except Exception as error:
            note_fault(campaign, error)
            raise


def launch_distil(campaign: OpenCampaign, student: str | None, teacher: str | None) -> None:
    """Run the flow that trains a student. Raises Busy if another run holds the campaign."""
    campaign.started()
    with campaign_lock(campaign.ledger):
        take_in(campaign)
        check_can_distil(campaign.state(), teacher)  # Before Prefect takes seconds to start.
        with prefect_engine(campaign.config.folder):
            from spanloop.flows.distil import run_distil

            run_distil(str(campaign.config.file), student, teacher)


def _run_flow(campaign: OpenCampaign, rounds: int | None) -> None:
    with prefect_engine(campaign.config.folder):
        from spanloop.flows.campaign import run_campaign

        _note(campaign, Facts(run_open=True))
        run_campaign(str(campaign.config.file), rounds)
    _note(campaign, Facts(run_open=None))


def _needs_flow(campaign: OpenCampaign, rounds: int | None) -> bool:
    """Do what an idle run has to do, and say whether there is more. Prefect takes seconds to start."""
    take_in(campaign)
    exchange_labels(campaign)
    state = campaign.state()
    if state.facts.run_open:  # That run was killed, and Prefect still shows it as running.
        return True
    if rounds != 0 and not is_idle(state):
        return True
    has_champion = catch_up(campaign)
    announce_news(campaign)
    return not has_champion and rounds != 0


def _note(campaign: OpenCampaign, news: Facts) -> None:
    with campaign.ledger.write() as db:
        facts.update(db, news)
