"""`spanloop promote`: choose the champion by hand, or leave it to the scores again."""

import argparse

from spanloop.campaign import open_campaign
from spanloop.campaign.events import announce_news
from spanloop.campaign.headline import refit_note
from spanloop.core.reporting import ConsoleReporter, reporting_to
from spanloop.ledger.lock import campaign_lock
from spanloop.steps.models import restore_champion
from spanloop.steps.promote import pin, unpin
from spanloop.tracking import catch_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--round", type=int, metavar="N", help="serve this round's model, and keep it")
    choice.add_argument("--auto", action="store_true", help="let the scores choose again")


def run(args: argparse.Namespace) -> None:
    with reporting_to(ConsoleReporter()), open_campaign(args.config, create=False) as campaign:
        campaign.started()
        with campaign_lock(campaign.ledger):
            if args.auto:
                unpin(campaign)
            else:
                pin(campaign, args.round)
            restore_champion(campaign)
            catch_up(campaign)
            announce_news(campaign)
        curve = campaign.state().curve
    if curve.champion is None:
        print("There is no model to serve. Train one with `spanloop run`.")
        return
    score = f", with F1 {curve.champion_point.f1:.1f}" if curve.champion_point else ""
    print(f"Round {curve.champion.number} is the champion{score}.")
    if note := refit_note(curve):
        print(note)
    if curve.promotion and curve.promotion.pinned:
        print("It stays so until `spanloop promote --auto`.")
