"""`spanloop import`: take answers back from a file."""

import argparse

from spanloop.campaign import open_campaign
from spanloop.campaign.events import announce_if_labelled
from spanloop.campaign.situation import situation, surplus_warning
from spanloop.core.addresses import shown
from spanloop.core.annotators import annotator_name
from spanloop.core.errors import InputError
from spanloop.core.phrases import counted
from spanloop.core.reporting import say, warn
from spanloop.labels.file_import import UNNAMED, Imported, import_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file with the columns id and answer")
    parser.add_argument(
        "--annotator", metavar="NAME", help=f"who answered the rows that name nobody (default: {UNNAMED})"
    )


def run(args: argparse.Namespace) -> None:
    annotator = None if args.annotator is None else annotator_name(args.annotator)
    with open_campaign(args.config, create=False) as campaign:
        campaign.started()
        imported = import_file(campaign, args.file, annotator)
        for line in [*imported.notes, *(f"{fault.place}: {fault.reason}." for fault in imported.faults)]:
            warn(line)
        if imported.faults and not imported.counts:
            raise InputError(
                f"{shown(args.file)}: none of the filled rows can be used. Nothing was imported."
            )
        say(_summary(imported))
        announce_if_labelled(campaign)
        state = campaign.state()
    now = situation(state)
    if imported.counts["surplus"]:
        warn(surplus_warning(state.labels))
    say(f"{now.reason} {now.next}")


def _summary(imported: Imported) -> str:
    counts = imported.counts
    parts = {
        "new": counts["new"],
        "corrected": counts["corrected"] + counts["reviewed"],
        "unchanged": counts["unchanged"],
        "outdated": counts["outdated"],
        "over the budget": counts["surplus"],
        "unusable": len(imported.faults),
    }
    listed = ", ".join(f"{count:,} {word}" for word, count in parts.items() if count)
    rows = counted(sum(parts.values()), "filled row")
    return f"Read {rows}: {listed}." if listed else f"Read {rows}."
