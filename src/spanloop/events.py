"""Tell a Prefect server that a batch is labelled, so that a deployment can go on at once.

It speaks plain HTTP: the labelling page and `import` must not wait for Prefect to load.
"""

import os
from base64 import b64encode
from datetime import UTC, datetime
from uuid import uuid4

import httpx

from spanloop.campaign import Campaign, is_done
from spanloop.console import warn
from spanloop.errors import SpanloopError
from spanloop.ledger import facts

BATCH_LABELLED = "spanloop.batch.labelled"
TIMEOUT_SECONDS = 3


def resource_id(campaign_name: str) -> str:
    return f"spanloop.campaign.{campaign_name}"


def announce_if_labelled(campaign: Campaign) -> None:
    """Call it once labels are committed. A failure only warns: the next scheduled run finds them too."""
    try:
        url = os.environ.get("PREFECT_API_URL") or _scheduled_on(campaign)
        if not url:
            return
        state = campaign.state()
        if state.open_batch and is_done(state, state.open_batch):
            _post(url, campaign.config.name, state.open_batch.id)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, SpanloopError) as error:
        # The error's own text may quote the address or a header, and with them a password.
        refused = isinstance(error, httpx.HTTPStatusError) and f"HTTP {error.response.status_code}"
        cause = refused or type(error).__name__
        warn(f"The labels are saved, but Prefect was not told ({cause}). The next run takes them up.")


def _scheduled_on(campaign: Campaign) -> str | None:
    with campaign.ledger.read() as db:
        url: str | None = (facts.get(db, "prefect_api") or {}).get("url")
    return url


def _post(url: str, campaign_name: str, batch_id: int) -> None:
    event = {
        "id": str(uuid4()),
        "occurred": datetime.now(UTC).isoformat(),
        "event": BATCH_LABELLED,
        "resource": {"prefect.resource.id": resource_id(campaign_name)},
        "payload": {"batch": batch_id},
    }
    reply = httpx.post(f"{url.rstrip('/')}/events", json=[event], headers=_login(), timeout=TIMEOUT_SECONDS)
    reply.raise_for_status()


def _login() -> dict[str, str]:
    """As Prefect's own client does it: the auth string comes before the key."""
    if auth_string := os.environ.get("PREFECT_API_AUTH_STRING"):
        return {"Authorization": f"Basic {b64encode(auth_string.encode()).decode()}"}
    if key := os.environ.get("PREFECT_API_KEY"):
        return {"Authorization": f"Bearer {key}"}
    return {}
