"""`spanloop serve`: answer questions over HTTP."""

import argparse
import threading
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address
from pathlib import Path

from spanloop.core.listening import listen
from spanloop.core.reporting import say, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", metavar="FOLDER", help="what `package` wrote (default: the campaign's champion)"
    )
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")
    parser.add_argument("--threads", type=int, metavar="N", help="default: one for each core")


def run(args: argparse.Namespace) -> None:
    import uvicorn

    from spanloop.serving.app import Slot, create_app
    from spanloop.steps.serve import ChampionFollower, follow_folder, keep_following

    slot, stopped = Slot(), threading.Event()
    follow: Callable[[], None] = ChampionFollower(slot, Path(args.config), args.threads)
    if args.folder:
        follow = partial(follow_folder, slot, Path(args.folder), args.threads)
    with listen(args.host, args.port) as listener:
        follow()
        bound, port = listener.getsockname()[:2]
        # A web page can point a name of its own at a loopback address, so other names are refused there.
        host = f"[{bound}]" if ":" in bound else bound
        is_local = ip_address(bound).is_loopback
        app = create_app(slot, ["localhost", host] if is_local else ["*"])
        if not is_local:
            warn("The server has no sign-in and no encryption. Outside a trusted network, use a proxy.")
        say(f"Answering at http://{host}:{port}/answer, as /openapi.json describes. Ctrl-C stops it.")
        threading.Thread(target=keep_following, args=(follow, stopped), daemon=True).start()
        try:
            uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, ws="none")).run(
                [listener]
            )
        finally:
            stopped.set()
