"""`spanloop forget`: erase questions for good."""

import argparse

from spanloop.campaign import open_campaign
from spanloop.core.phrases import counted
from spanloop.ledger.lock import campaign_lock
from spanloop.steps.forget import forget
from spanloop.tracking import catch_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="+", metavar="ID", help="the questions' ids in your files, or documents' names"
    )


def run(args: argparse.Namespace) -> None:
    with open_campaign(args.config, create=False) as campaign:
        campaign.started()
        with campaign_lock(campaign.ledger):
            erased, trained, shared = forget(campaign, args.ids)
            catch_up(campaign)
    print(f"Erased {counted(erased, 'question')}. The data files cannot bring them back.")
    if shared:
        print(f"The text of {counted(shared, 'passage')} stays, since other questions are asked of it.")
    if trained:
        print(f"Deleted the models of {counted(trained, 'round')}. `spanloop run` trains a new one.")
    print("Copies elsewhere remain: your data files, exports, packages, backups and Label Studio.")
