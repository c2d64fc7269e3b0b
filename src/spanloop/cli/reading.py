"""Options of the commands that read a data file by name."""

import argparse
from typing import Literal

from spanloop.core.errors import InputError
from spanloop.core.source import Source


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    add_columns_argument(parser)
    parser.add_argument(
        "--contexts", metavar="PATH", help="a table or folder of the documents that questions name"
    )


def add_columns_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        action="append",
        default=[],
        metavar="OURS=YOURS",
        help="the file's name for a column, such as context=body; repeat it, or separate pairs with commas",
    )


def add_query_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--query", metavar="SQL", help="read this query's result; the data is then a database"
    )


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that a data set has in a campaign file."""
    add_reading_arguments(parser)
    add_query_argument(parser)
    parser.add_argument(
        "--questions", metavar="FILE", help="questions to put to every document; the data is then documents"
    )
    parser.add_argument("--answers", metavar="FILE", help="a table of document, question and gold answer")
    parser.add_argument(
        "--no-answer", action="append", default=[], metavar="TEXT", help="a further text that means no answer"
    )


def parse_source(paths: list[str], args: argparse.Namespace, on_invalid: Literal["refuse", "skip"]) -> Source:
    """Read the options of `add_source_arguments`."""
    if args.answers and not args.questions:
        raise InputError("--answers goes with documents and --questions.")
    if args.contexts and args.questions:
        raise InputError("Give --contexts or --questions, not both.")
    columns, no_answer = parse_columns(args.columns), tuple(args.no_answer)
    return Source(
        tuple(paths), columns, args.contexts, on_invalid, no_answer, args.query, args.questions, args.answers
    )


def parse_columns(options: list[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for option in options for pair in option.split(",")]
    if not all(ours.strip() and theirs.strip() for ours, _, theirs in pairs):
        raise InputError("--columns takes pairs such as context=body.")
    return {ours.strip(): theirs.strip() for ours, _, theirs in pairs}
