"""Options of the commands that read a data file by name."""

import argparse

from spanloop.core.errors import InputError


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        action="append",
        default=[],
        metavar="OURS=YOURS",
        help="the file's name for a column, such as context=body; repeat it, or separate pairs with commas",
    )
    parser.add_argument(
        "--contexts", metavar="PATH", help="a table or folder of the documents that questions name"
    )


def parse_columns(options: list[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for option in options for pair in option.split(",")]
    if not all(ours.strip() and theirs.strip() for ours, _, theirs in pairs):
        raise InputError("--columns takes pairs such as context=body.")
    return {ours.strip(): theirs.strip() for ours, _, theirs in pairs}
