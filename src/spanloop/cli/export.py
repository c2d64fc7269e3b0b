"""`spanloop export`: write the labels, or the open batch."""

import argparse
from pathlib import Path

from spanloop.campaign import open_campaign
from spanloop.core.phrases import counted
from spanloop.labels.file_export import export_labels, export_pending


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help=".json (SQuAD), .jsonl, .csv, .tsv, .xlsx or .parquet")
    parser.add_argument("--pending", action="store_true", help="write the open questions, to be filled in")


def run(args: argparse.Namespace) -> None:
    with open_campaign(args.config, create=False) as campaign:
        state = campaign.started()
        if args.pending:
            written, of_machine = export_pending(campaign, state, Path(args.out)), 0
        else:
            written, of_machine = export_labels(campaign, state, Path(args.out))
    also = f", and {of_machine:,} that are marked as model-labelled" if of_machine else ""
    kind = "open question" if args.pending else "labelled question"
    print(f"Wrote {counted(written, kind)} to {args.out}{also}.")
    if args.pending and written < state.labels.pending:
        print(f"The limits under `stop` leave no room for {state.labels.pending - written:,} more.")
    if args.pending and written:
        print("Have the `answer` column filled in, then take it back with `spanloop import`.")
