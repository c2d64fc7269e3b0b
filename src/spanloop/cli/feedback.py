"""`spanloop feedback`: take questions and corrections from production in."""

import argparse

from spanloop.api import Campaign
from spanloop.cli.reading import add_reading_arguments, parse_columns
from spanloop.core.phrases import counted
from spanloop.core.reporting import ConsoleReporter
from spanloop.core.source import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="questions with their contexts, and any corrections")
    parser.add_argument("--annotator", metavar="NAME", help="the author of corrections whose rows name none")
    parser.add_argument(
        "--on-invalid", choices=("refuse", "skip"), default="refuse", help="what to do about a faulty row"
    )
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    source = Source((args.file,), parse_columns(args.columns), args.contexts, args.on_invalid)
    taken = Campaign(args.config, reporter=ConsoleReporter()).feedback(source, args.annotator)
    labels, questions = counted(taken.labels, "correction"), counted(taken.questions, "question")
    print(f"Took {labels} as labels, and {questions} into the pool.")
    left_out = {
        "that the campaign had already": taken.known,
        "that overlap a test set": taken.test_data,
        "that `forget` has erased": taken.forgotten,
    }
    for reason, count in left_out.items():
        if count:
            print(f"Passed over {counted(count, 'row')} {reason}.")
    if taken.labels or taken.questions:
        print("Go on with `spanloop run`.")
