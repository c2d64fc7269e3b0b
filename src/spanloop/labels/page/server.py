"""Listen, print the link, and serve until stopped."""

import socket
from ipaddress import ip_address

import uvicorn

from spanloop.campaign import OpenCampaign
from spanloop.core.listening import listen
from spanloop.core.reporting import say, warn
from spanloop.labels.page.app import create_app
from spanloop.labels.page.guard import page_token


def serve(campaign: OpenCampaign, host: str, port: int) -> None:
    token = page_token(campaign.config)
    app = create_app(campaign, token)
    with listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address = ip_address(bound)
        if address.is_unspecified:
            host = "127.0.0.1" if address.version == 4 else "::1"
        say(f"Label at http://{f'[{host}]' if ':' in host else host}:{port}/?token={token}")
        if address.is_unspecified:
            say(f"From other machines, put this one's name ({socket.gethostname()}) into the link.")
        if not address.is_loopback:
            warn("Plain HTTP is not encrypted. Outside a trusted network, use a TLS proxy or an SSH tunnel.")
        say("Whoever has the link can read the passages and label them. Ctrl-C stops the page.")
        # An access log would hold the token.
        config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_keep_alive=75, ws="none")
        uvicorn.Server(config).run([listener])
