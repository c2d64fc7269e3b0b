"""`spanloop ui`: the MLflow UI, with a link that lands on the campaign's verdict and learning curve."""

import argparse
import socket
from contextlib import suppress

from spanloop.campaign import open_campaign
from spanloop.core.errors import Busy, InputError
from spanloop.core.reporting import say
from spanloop.ledger.lock import campaign_lock
from spanloop.tracking import catch_up
from spanloop.tracking.store import UI_PORT, Store
from spanloop.tracking.ui import charts, serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"default: {UI_PORT}, or a free one if that is taken")


def run(args: argparse.Namespace) -> None:
    with open_campaign(args.config, create=False) as campaign:
        store = Store.of(campaign.config)
        if not (store.is_server or store.is_database or store.file):
            raise InputError(
                f"The MLflow at {store.place} has a UI of its own; look there for {store.experiment}."
            )
        listener = None if store.is_server else _listen(args.port)
        if campaign.state().curve.scored:
            with suppress(Busy), campaign_lock(campaign.ledger):  # A run in progress keeps it up itself.
                catch_up(campaign)
        pages = charts(store, campaign.state())
    base = f"http://127.0.0.1:{listener.getsockname()[1]}" if listener else store.place
    links = "\n".join(f"{what}: {base}/{page}" for what, page in pages.items())
    if listener is None:
        say(links)
        return
    with listener, suppress(KeyboardInterrupt):
        serve(store, listener, lambda: say(f"{links}\nPress Ctrl-C to stop."))


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", UI_PORT if port is None else port))
    except (OSError, OverflowError):
        if port is None:
            return socket.create_server(("127.0.0.1", 0))
        raise InputError(f"Port {port} is taken or not allowed. Choose another with --port.") from None
