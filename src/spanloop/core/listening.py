"""Open the socket of one of spanloop's servers."""

import errno
import socket

from spanloop.core.errors import InputError


def listen(host: str, port: int) -> socket.socket:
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
