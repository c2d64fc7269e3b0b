"""`spanloop package`: write the champion for fast answering."""

import argparse
from pathlib import Path

from spanloop.api import Campaign
from spanloop.core.reporting import ConsoleReporter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a new folder, or one with an earlier package")
    parser.add_argument("--student", action="store_true", help="write the small model that `distil` trained")


def run(args: argparse.Namespace) -> None:
    card = Campaign(args.config, reporter=ConsoleReporter()).package(Path(args.folder), args.student)
    whose = "Its twin without the test labels" if card.refitted else "It"
    print(f"Wrote {card.title} to {args.folder}, in {card.arithmetic}.")
    print(
        f"{whose} scores {card.f1:.1f} F1 on the test set, where int8 changes it by {-card.int8_loss:+z.1f}."
    )
    if card.thresholds.span is None:
        print(
            f"No confidence is shown to give {100 * card.precision:g}% precision, so every span needs review."
        )
    else:
        print(f"Spans with a confidence under {card.thresholds.span:g} need review.")
