"""`spanloop run`: advance the campaign as far as it can go."""

import argparse
from contextlib import ExitStack
from pathlib import Path

from spanloop.campaign import IDLE, Campaign, next_step
from spanloop.cli.loading import loading
from spanloop.console import progress_bar, say
from spanloop.errors import InputError
from spanloop.events import announce_news
from spanloop.ledger import facts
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
    state = campaign.state()
    idle = rounds == 0 or next_step(state) in IDLE
    if idle and "run_open" not in state.facts:  # A run that was killed still shows as running in Prefect.
        catch_up(campaign)
        announce_news(campaign)
        return
    with ExitStack() as stack:
        with loading():
            from spanloop.flows.engine import prefect_engine

            if not idle:
                with progress_bar("Starting"):
                    from spanloop.models import check_setup

                check_setup(campaign)
            stack.enter_context(prefect_engine(campaign.config.folder))
            from spanloop.flows.campaign import run_campaign

        _note_open(campaign, True)
        run_campaign(str(campaign.config.file), rounds)
    _note_open(campaign, None)


def _note_open(campaign: Campaign, is_open: bool | None) -> None:
    with campaign.ledger.write() as db:
        facts.put(db, "run_open", is_open)
