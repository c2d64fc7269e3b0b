"""Who may use the page: whoever has the token, from the page's own origin."""

import os
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spanloop.config import Config
from spanloop.core.errors import InputError

MAX_BODY = 10_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def page_token(config: Config) -> str:
    """It outlives the server, so that links and unsaved labels work after a restart."""
    place, file = "SPANLOOP_PAGE_TOKEN", config.folder / "page.token"
    if not (token := os.environ.get(place)):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.chmod(0o600)
        if not file.stat().st_size:
            file.write_text(secrets.token_urlsafe(24))
        place, token = str(file), file.read_text().strip()
    if not re.fullmatch(r"[0-9A-Za-z_-]{16,}", token):
        raise InputError(
            f"{place} must hold at least 16 letters, digits, hyphens or underscores, and nothing else."
        )
    return token


class Guard:
    """There is no cookie: a browser would send it to every other port of the host too. So another site has
    nothing to ride on, even under a name that it has pointed at this address."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> PlainTextResponse | None:
        headers = request.headers
        if not secrets.compare_digest(_token_of(request).encode(), self._token):
            return PlainTextResponse("Open the whole link that `spanloop annotate` printed.", 403)
        # A proxy may change Host, but passes on the browser's own word that the origin is the same.
        origin = headers.get("origin")
        foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
        if foreign and headers.get("sec-fetch-site") != "same-origin":
            return PlainTextResponse("Other sites may not use this page.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must state its length.", 411)
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return PlainTextResponse("The request is too large.", 413)
        return None


def _token_of(request: Request) -> str:
    if match := re.match(r"/static/([^/]+)/", request.scope["path"]):  # Scripts' imports inherit a path.
        return match[1]
    bearer = request.headers.get("authorization", "")
    return bearer[7:] if bearer.startswith("Bearer ") else request.query_params.get("token", "")
