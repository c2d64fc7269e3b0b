"""`spanloop run`: advance the campaign as far as it can go."""

import argparse
from pathlib import Path

from spanloop.campaign import IDLE, Campaign, next_step
from spanloop.console import progress_bar, say
from spanloop.errors import InputError
from spanloop.ledger.lock import Busy, campaign_lock
from spanloop.refresh import refresh
from spanloop.status import standing
from spanloop.tracking import catch_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", type=int, metavar="N", help="stop after N rounds")


def run(args: argparse.Namespace) -> None:
    if args.rounds is not None and args.rounds < 0:
        raise InputError("--rounds must be 0 or more.")
    advance(Path(args.config), args.rounds)


def advance(config: Path, rounds: int | None = None) -> None:
    with Campaign.open(config) as campaign:
        try:
            with campaign_lock(campaign.ledger):
                _advance(campaign, rounds)
        except Busy as busy:  # No failure: the other run does the work.
            say(str(busy))
            return
        now = standing(campaign.state())
    say(f"Paused by --rounds {rounds}." if now.state == "ready" and rounds is not None else now.reason)
    say(now.next)


def _advance(campaign: Campaign, rounds: int | None) -> None:
    # Whatever can end the run early comes before Prefect, which takes seconds to start.
    refresh(campaign)
    if rounds == 0 or next_step(campaign.state()) in IDLE:
        catch_up(campaign)
        return
    with progress_bar("Starting"):
        from spanloop.flows.engine import prefect_engine
        from spanloop.models import check_setup

    check_setup(campaign)
    with prefect_engine(campaign.config.folder):
        from spanloop.flows.campaign import run_campaign

        run_campaign(str(campaign.config.file), rounds)
