"""Listen, print the link, and serve until stopped."""

import errno
import socket
from ipaddress import ip_address

import uvicorn

from spanloop.campaign import OpenCampaign
from spanloop.core.errors import InputError
from spanloop.core.reporting import say, warn
from spanloop.labels.page.app import create_app
from spanloop.labels.page.guard import page_token


def serve(campaign: OpenCampaign, host: str, port: int) -> None:
    token = page_token(campaign.config)
    app = create_app(campaign, token)
    with _listen(host, port) as listener:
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


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise InputError("The port must be between 0 and 65535.")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except UnicodeError:
        raise InputError(f"{host!r} is not a host name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is taken. Give another with --port; 0 picks a free one.") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else each reply waits 40 ms for an ACK.
    return listener
