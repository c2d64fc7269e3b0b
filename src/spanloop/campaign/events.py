"""A campaign's Prefect events: one starts a deployment's run, and teams attach alerts to the others.

It speaks plain HTTP: the labelling page, `import` and an idle run must not wait for Prefect to load.
"""

import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4, uuid5

import httpx

from spanloop.campaign.decision import decide
from spanloop.campaign.labels import is_overdue
from spanloop.campaign.next_step import Step, next_step
from spanloop.campaign.opening import OpenCampaign
from spanloop.campaign.state import State
from spanloop.core.errors import SpanloopError
from spanloop.core.reporting import warn
from spanloop.ledger import facts
from spanloop.ledger.facts import Facts

BATCH_LABELLED = "spanloop.batch.labelled"
BATCH_READY = "spanloop.batch.ready"
BATCH_STALLED = "spanloop.batch.stalled"
PROMOTED = "spanloop.model.promoted"
SATURATED = "spanloop.campaign.saturated"

PASSWORD_FILE = "prefect/password"  # In the workspace: of the server that `spanloop schedule` starts.
STALLED_SECONDS = 24 * 3600
TIMEOUT_SECONDS = 3


def resource_id(campaign_name: str) -> str:
    return f"spanloop.campaign.{campaign_name}"


def announce_if_labelled(campaign: OpenCampaign) -> None:
    """Start a deployment's run if the open batch is done. A failure only warns, since cron finds it too."""
    with _only_warning("The labels are saved, but Prefect was not told ({}). The next run takes them up."):
        if not (url := _server(campaign)):
            return
        state = campaign.state()
        if state.labels.open_batch and state.batch_is_done:
            _post(campaign, url, BATCH_LABELLED, uuid4(), {"batch": state.labels.open_batch.batch_id})


def announce_news(campaign: OpenCampaign) -> None:
    """Post the events that are due and were not posted before. The caller holds the campaign's lock."""
    with _only_warning("Prefect was not told the campaign's news ({}). The next run tells it."):
        if not (url := _server(campaign)):
            return
        state = campaign.state()
        told = state.facts.announced
        for name, subject, payload in _news(state):
            if told.get(name) != subject:
                # A run that is killed before the next line sends this id again, and Prefect drops it.
                event_id = uuid5(UUID(state.facts.uid), f"{name} {told.get(name)} {subject}")
                _post(campaign, url, name, event_id, payload)
                told = told | {name: subject}
                with campaign.ledger.write() as db:
                    facts.update(db, Facts(announced=told))


def failure(error: Exception) -> str:
    """Name a failed request's fault without the error's text, which may quote a password."""
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code}"
    return type(error).__name__


def _news(state: State) -> Iterator[tuple[str, float, dict[str, Any]]]:
    """Each event's name, the time at which its batch or round was opened, and its payload."""
    step = next_step(state)
    payload: dict[str, Any]
    if step is Step.WAIT and (batch := state.reopened_test_batch or state.labels.open_batch):
        overdue = is_overdue(batch, state.config.labels, state.now)
        payload = {"batch": batch.batch_id, "role": batch.role, "questions": batch.size, "done": batch.done}
        yield BATCH_READY, batch.opened_at, payload
        active = max([batch.opened_at, *(label.at for label in state.labels.history[-1:])])
        if overdue or state.now - active >= STALLED_SECONDS:
            yield BATCH_STALLED, batch.opened_at, payload | {"overdue": overdue}
    for point in state.curve.scored:
        payload = {"round": point.round.number, "labels": point.labels, "f1": point.f1}
        if point.round == state.curve.champion:
            yield PROMOTED, point.round.opened_at, payload
        if point.round == state.curve.latest and step is Step.STOP and decide(state).rule == "saturation":
            yield SATURATED, point.round.opened_at, payload


@contextmanager
def _only_warning(message: str) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError, SpanloopError) as error:
        warn(message.format(failure(error)))


def _server(campaign: OpenCampaign) -> str | None:
    with campaign.ledger.read() as db:
        scheduled_on = facts.read(db).prefect_api
    return os.environ.get("PREFECT_API_URL") or (scheduled_on.url if scheduled_on else None)


def _post(campaign: OpenCampaign, url: str, name: str, event_id: UUID, payload: dict[str, Any]) -> None:
    event = {
        "id": str(event_id),
        "occurred": datetime.now(UTC).isoformat(),
        "event": name,
        "resource": {"prefect.resource.id": resource_id(campaign.config.name)},
        "payload": payload,
    }
    local = httpx.URL(url).host == "127.0.0.1"
    httpx.post(
        f"{url.rstrip('/')}/events",
        json=[event],
        headers=_login(campaign, local),
        timeout=TIMEOUT_SECONDS,
        trust_env=not local,  # A proxy cannot reach it.
    ).raise_for_status()


def _login(campaign: OpenCampaign, local: bool) -> dict[str, str]:
    """Make the headers that sign in. As in Prefect's own client, the auth string comes before the key."""
    auth_string, kept = os.environ.get("PREFECT_API_AUTH_STRING"), campaign.config.folder / PASSWORD_FILE
    if not auth_string and local and kept.exists():
        auth_string = kept.read_text().strip()
    if auth_string:
        return {"Authorization": f"Basic {b64encode(auth_string.encode()).decode()}"}
    if key := os.environ.get("PREFECT_API_KEY"):
        return {"Authorization": f"Bearer {key}"}
    return {}
