"""`spanloop distil`: train a small student on a teacher's answers to the pool."""

import argparse
from pathlib import Path

from spanloop.api import Campaign
from spanloop.core.reporting import ConsoleReporter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", metavar="MODEL", help="the checkpoint that the student starts from")
    parser.add_argument("--from", dest="teacher", metavar="MODEL", help="the teacher (default: the champion)")


def run(args: argparse.Namespace) -> None:
    Campaign(args.config, reporter=ConsoleReporter()).distil(_located(args.to), _located(args.teacher))
    print("Write it for fast answering with `spanloop package FOLDER --student`.")


def _located(model: str | None) -> str | None:
    """Take a folder on the command line as relative to the current one, and not to the campaign file."""
    return str(Path(model).absolute()) if model and Path(model).is_dir() else model
