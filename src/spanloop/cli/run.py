"""`spanloop run`: advance the campaign as far as it can go."""

import argparse
from pathlib import Path

from spanloop.api import Campaign
from spanloop.core.errors import Busy
from spanloop.core.reporting import ConsoleReporter, say, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", type=int, metavar="N", help="stop after N rounds")


def run(args: argparse.Namespace) -> None:
    advance(Path(args.config), args.rounds)


def advance(config: Path, rounds: int | None = None) -> None:
    try:
        status = Campaign(config, reporter=ConsoleReporter()).run(rounds)
    except Busy as busy:  # No failure: the other run does the work.
        say(str(busy))
        return
    for warning in status.warnings:
        warn(warning)
    say(f"Paused by --rounds {rounds}." if status.state == "ready" and rounds is not None else status.reason)
    say(status.next)
