"""`spanloop schedule`: serve the campaign as a scheduled Prefect deployment."""

import argparse
import os
import socket
from datetime import UTC, datetime

from cronsim import CronSim, CronSimError

from spanloop.campaign import open_campaign
from spanloop.campaign.events import PASSWORD_FILE
from spanloop.core.errors import InputError
from spanloop.core.reporting import say

ALIASES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cron", required=True, metavar="EXPR", help="when to run, in UTC: '0 2 * * *'")
    parser.add_argument(
        "--port",
        type=int,
        default=4200,
        help="of the local server, which starts unless PREFECT_API_URL is set (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    cron, first = _checked(args.cron)
    with open_campaign(args.config) as campaign:
        config = campaign.config
        campaign.has_new_data()  # A missing file is better named now than at night.
        listener = None if os.environ.get("PREFECT_API_URL") else _listen(args.port)
        from spanloop.flows.engine import prefect_engine

        with prefect_engine(config.folder, listener):
            from spanloop.flows.serving import serve

            if listener:
                address = f"http://127.0.0.1:{listener.getsockname()[1]}"
                say(f"Prefect is at {address}; its password is in {config.folder / PASSWORD_FILE}.")
            say(
                f"{config.name} runs at `{cron}`, first on {first:%Y-%m-%d at %H:%M} UTC, and whenever a "
                "batch is labelled. Stop with Ctrl-C."
            )
            serve(campaign, cron)
    say("The schedule is paused. The same command resumes it.")


def _checked(expression: str) -> tuple[str, datetime]:
    """The expression with plain spacing, and its next time."""
    fields = ALIASES.get(expression, expression).split()
    try:  # A sixth field gives seconds: Prefect reads it last, and CronSim first.
        return " ".join(fields), next(CronSim(" ".join(fields[5:] + fields[:5]), datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        cause = str(error).lower() or "it never comes"
        raise InputError(f"--cron {expression!r} is no schedule: {cause}. An example: '0 2 * * *'.") from None


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError):
        raise InputError(
            f"Cannot listen on port {port}. Give another with --port, or name a running Prefect server "
            "in PREFECT_API_URL."
        ) from None
