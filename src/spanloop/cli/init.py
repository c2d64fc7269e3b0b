"""`spanloop init`: write a commented campaign file that suits the data."""

import argparse
from pathlib import Path

from spanloop.cli.reading import add_source_arguments, parse_source
from spanloop.core.phrases import counted
from spanloop.steps.new_campaign import write_template


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pool",
        nargs="+",
        metavar="POOL",
        help="files of questions, a glob or an address; or a folder of documents",
    )
    parser.add_argument(
        "--test", metavar="FILE", help="labelled questions to measure on (default: hold some out)"
    )
    parser.add_argument(
        "--on-invalid", choices=("refuse", "skip"), default="refuse", help="what to do about a faulty row"
    )
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> None:
    source = parse_source(args.pool, args, args.on_invalid)
    pool = write_template(Path(args.config), source, args.test)
    if pool.label_source == "oracle":
        who = "the gold oracle reveals its answers a batch at a time"
    else:
        who = "people will be asked for answers"
    print(f"Wrote {args.config}. The pool has {counted(pool.questions, 'question')}; {who}.")
    if 0 < pool.labelled < pool.questions:
        print(f"{pool.labelled:,} have answers already: set labels.existing to train on them at no cost.")
    print("Fill in stop.max_labels and labels.cost_per_label, then start with `spanloop run`.")
