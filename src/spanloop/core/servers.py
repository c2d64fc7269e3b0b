"""The addresses of servers that users name."""

import re
from urllib.parse import urlsplit

_PLAIN = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?(/[\w./~%-]*)?")


def plain_address(url: str) -> str | None:
    """Tidy an HTTP address. None: it is none, or it holds a user or a query, which messages must not show."""
    match = _PLAIN.fullmatch(url.strip())
    return url.strip().rstrip("/") if match and int(match[2] or 0) <= 65535 else None


def is_local(url: str) -> bool:
    """Is the server on this machine? A proxy cannot reach it then, and must not see the passages."""
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")
