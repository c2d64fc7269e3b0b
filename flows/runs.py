"""One run of a campaign at a time, and a true list of runs: Prefect cannot see that one was killed."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from uuid import UUID

from prefect import State, get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowFilter, FlowRunFilter, TaskRunFilter
from prefect.runtime import deployment, flow_run
from prefect.states import Crashed

from spanloop.campaign import OpenCampaign, open_campaign
from spanloop.campaign.faults import note_fault
from spanloop.campaign.situation import situation
from spanloop.core.errors import SpanloopError
from spanloop.core.reporting import say, warn
from spanloop.ledger import facts
from spanloop.ledger.facts import Facts
from spanloop.ledger.lock import campaign_lock
from spanloop.tasks.campaign import leave_verdict
from spanloop.tasks.withholding import Withheld, withheld

UNFINISHED = {"state": {"type": {"any_": ["PENDING", "RUNNING"]}}}


@contextmanager
def sole_run(config: str, advances: bool = True) -> Iterator[OpenCampaign]:
    """Open the campaign and hold it for this flow run. Raises Busy if another run has it.

    Only the failure of a run that `advances` the campaign is noted as the campaign's fault.
    """
    try:
        with open_campaign(config) as campaign, campaign_lock(campaign.ledger):
            _claim(campaign)
            with _ending(campaign) if advances else nullcontext(), withheld():
                yield campaign
    except SpanloopError as error:
        if deployment.id:
            warn(f"spanloop: {error}")
        raise


def close_dead_run(campaign: OpenCampaign) -> None:
    """Mark the last flow run as crashed if it still shows as running. The caller now holds its lock."""
    with campaign.ledger.read() as db:
        before = facts.read(db).flow_run
    if before and before != flow_run.id:
        with get_client(sync_client=True) as client:
            _close(client, UUID(before))


@contextmanager
def _ending(campaign: OpenCampaign) -> Iterator[None]:
    """Leave word of a failure. An error's text may quote the data, so it goes to the ledger alone."""
    try:
        yield
    except SpanloopError as error:
        note_fault(campaign, (error.original if isinstance(error, Withheld) else None) or error)
        with suppress(Exception):  # The ledger or Prefect may be what failed.
            leave_verdict(campaign)
        raise
    if deployment.id:  # No command line reports this run's end.
        say(situation(campaign.state()).reason)


def _claim(campaign: OpenCampaign) -> None:
    close_dead_run(campaign)
    with get_client(sync_client=True) as client:
        for run_id in _never_began(client):
            _close(client, run_id)
    with campaign.ledger.write() as db:
        facts.update(db, Facts(flow_run=flow_run.id))


def _never_began(client: SyncPrefectClient) -> list[UUID]:
    """Find the runs that were launched by hand, and that died before the ledger knew of them."""
    runs = client.read_flow_runs(
        flow_filter=FlowFilter.model_validate({"name": {"any_": [flow_run.flow_name]}}),
        flow_run_filter=FlowRunFilter.model_validate(UNFINISHED | {"deployment_id": {"is_null_": True}}),
    )
    return [
        run.id
        for run in runs
        if str(run.id) != flow_run.id
        and run.parameters.get("config") == flow_run.parameters["config"]
        # One with tasks is another machine's, with a campaign at the same path.
        and not client.read_task_runs(flow_run_filter=_only(run.id), limit=1)
    ]


def _close(client: SyncPrefectClient, run_id: UUID) -> None:
    crashed: State[None] = Crashed(message="Its process ended. The next run went on from the ledger.")
    unfinished = TaskRunFilter.model_validate(UNFINISHED)
    for task_run in client.read_task_runs(flow_run_filter=_only(run_id), task_run_filter=unfinished):
        client.set_task_run_state(task_run.id, crashed, force=True)
    if client.read_flow_runs(flow_run_filter=_only(run_id, **UNFINISHED)):
        client.set_flow_run_state(run_id, crashed, force=True)


def _only(run_id: UUID, **more: object) -> FlowRunFilter:
    return FlowRunFilter.model_validate({"id": {"any_": [run_id]}, **more})
