"""`spanloop annotate`: serve the labelling page."""

import argparse

from spanloop.campaign import open_campaign


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8765, help="0 picks a free one (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    from spanloop.labels.page.server import serve

    with open_campaign(args.config) as campaign:
        serve(campaign, args.host, args.port)
