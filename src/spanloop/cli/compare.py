"""`spanloop compare`: simulate strategies against each other on gold labels."""

import argparse
from pathlib import Path
from typing import Any

import yaml

from spanloop.config import load_config
from spanloop.core.errors import InputError
from spanloop.core.reporting import progress_bar, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strategies",
        type=_names,
        metavar="A,B",
        help="an arm each (default: random, and the campaign's or else learnable)",
    )
    parser.add_argument(
        "--arm",
        action="append",
        nargs="+",
        default=[],
        metavar=("NAME", "KEY=VALUE"),
        help="an arm with settings of its own, as in: --arm plain --arm eda augment.eda=true",
    )
    parser.add_argument("--seeds", type=int, default=3, metavar="N", help="runs of each arm (default: 3)")
    parser.add_argument(
        "--labels",
        type=_counts,
        metavar="N,M",
        help="labels after each round (default: a batch a round up to stop.max_labels, or five rounds)",
    )
    parser.add_argument(
        "--no-reference", action="store_true", help="train no model on the whole pool; saturation needs one"
    )


def run(args: argparse.Namespace) -> None:
    config = load_config(args.config)
    arms = {name: _settings(name, pairs) for name, *pairs in args.arm}
    if len(arms) < len(args.arm):
        raise InputError("Two arms have the same name.")
    with progress_bar("Starting"):
        from spanloop.flows.engine import prefect_engine
        from spanloop.study.plan import arm_configs

    arm_configs(config, args.strategies or [], arms)  # A slip in them shows before Prefect has started.
    with prefect_engine(config.folder):
        from spanloop.flows.compare import compare

        folder = compare(
            str(config.file), args.strategies, args.seeds, arms, args.labels, not args.no_reference
        )
    say(f"\n{Path(folder, 'table.md').read_text(encoding='utf-8')}")
    say(f"The table, the figure and the curves are in {folder}.")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _counts(text: str) -> list[int]:
    if not all(count.isdecimal() for count in _names(text)):
        raise argparse.ArgumentTypeError("must be counts such as 250,500,1000")
    return [int(count) for count in _names(text)]


def _settings(arm: str, pairs: list[str]) -> dict[str, Any]:
    """From `model.epochs=3` to {"model": {"epochs": 3}}."""
    settings: dict[str, Any] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        *sections, last = key.split(".")
        if not equals:
            raise InputError(f"The arm {arm} has {pair!r} where a setting such as model.epochs=3 belongs.")
        section = settings
        for name in sections:
            if not isinstance(section.get(name), dict):
                section[name] = {}
            section = section[name]
        try:
            section[last] = yaml.safe_load(value)
        except (yaml.YAMLError, ValueError):
            raise InputError(f"The arm {arm} gives {key} a value that is not YAML: {value}") from None
    return settings
