"""What `predict` and `extract` share: where they may write, and the model that answers."""

import argparse
import os
from pathlib import Path

from spanloop.api import Campaign
from spanloop.campaign.outputs import refuse_campaign_files
from spanloop.config import Config, load_config
from spanloop.core.errors import InputError
from spanloop.core.reporting import ConsoleReporter
from spanloop.serving.model import Model


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="FOLDER", help="answer with what `package` wrote, which is faster")


def campaign_config(args: argparse.Namespace) -> Config | None:
    """Read the campaign file. A package can do without one."""
    return load_config(args.config) if not args.model or os.path.exists(args.config) else None


def refuse_own_files(args: argparse.Namespace, out: Path) -> None:
    """Raise if the file belongs to the package or to the campaign."""
    if args.model and out.resolve().parent == Path(args.model).resolve():
        raise InputError(f"{out} is in the model's folder. Write the answers to another place.")
    if config := campaign_config(args):
        refuse_campaign_files(config, out)


def chosen_model(args: argparse.Namespace) -> Model:
    if args.model:
        from spanloop.serving.packaged import load_model

        return load_model(args.model)
    return Campaign(args.config, reporter=ConsoleReporter()).champion()
