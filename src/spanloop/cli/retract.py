"""`spanloop retract`: withdraw labels by question id or annotator."""

import argparse

from spanloop.campaign import open_campaign
from spanloop.core.errors import InputError
from spanloop.core.phrases import counted
from spanloop.labels.retraction import retract


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="the questions' ids, as the page and `export` show them"
    )
    parser.add_argument(
        "--annotator", metavar="NAME", help="only this person's labels; without ids, all of them"
    )


def run(args: argparse.Namespace) -> None:
    if not args.ids and args.annotator is None:
        raise InputError("Name the questions' ids, or a person with --annotator.")
    with open_campaign(args.config, create=False) as campaign:
        campaign.started()
        done = retract(campaign, args.ids, args.annotator)
    if not done.labels:
        print("There is no such label left to withdraw.")
        return
    print(f"Withdrew {counted(done.labels, 'label')} of {counted(done.questions, 'question')}.")
    if done.asked_again:
        print(f"{counted(done.asked_again, 'question')} will be asked again, of someone else.")
    if done.unaffordable:
        dropped = counted(done.unaffordable, "question")
        print(f"{dropped} will not be asked again: stop.{done.limit} leaves no room.")
    print(
        "What was paid for stays in the cost. The next `spanloop run` trains and scores without these labels."
    )
