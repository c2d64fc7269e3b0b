"""`spanloop report`: an HTML report for whoever holds the budget."""

import argparse
from pathlib import Path

from spanloop.campaign import open_campaign
from spanloop.campaign.errors import analyse_errors
from spanloop.campaign.outputs import refuse_campaign_files
from spanloop.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", nargs="?", default="report.html", metavar="OUT", help="default: report.html")


def run(args: argparse.Namespace) -> None:
    out = Path(args.out)
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise InputError(f"{out}: the report is one file, whose name must end in .html.")
    if not out.absolute().parent.is_dir():
        raise InputError(f"{out}: there is no such folder.")
    with open_campaign(args.config, create=False) as campaign:
        refuse_campaign_files(campaign.config, out)
        state = campaign.started()
        errors = analyse_errors(campaign, state) if state.curve.champion_point else None
    from spanloop.tracking.report import draw, render

    out.write_text(render(state, draw(state), errors), "utf-8")
    print(f"Wrote {out}.")
