"""Keep Prefect's list of runs true. It never learns by itself that a process was killed."""

from uuid import UUID

from prefect import State, get_client
from prefect.client.schemas.filters import (
    FlowRunFilter,
    FlowRunFilterId,
    TaskRunFilter,
    TaskRunFilterState,
    TaskRunFilterStateType,
)
from prefect.client.schemas.objects import StateType
from prefect.exceptions import ObjectNotFound
from prefect.runtime import flow_run
from prefect.states import Crashed

from spanloop.campaign import Campaign
from spanloop.ledger import facts

UNFINISHED = [StateType.PENDING, StateType.RUNNING]


def claim_flow_run(campaign: Campaign) -> None:
    """Hold the campaign's lock: the run that held it before is then over, whatever Prefect shows."""
    with campaign.ledger.read() as db:
        before = facts.get(db, "flow_run")
    if before and before != flow_run.id:
        _close(UUID(before))
    with campaign.ledger.write() as db:
        facts.put(db, "flow_run", flow_run.id)


def _close(run_id: UUID) -> None:
    crashed: State[None] = Crashed(message="Its process ended. The next run went on from the ledger.")
    with get_client(sync_client=True) as client:
        try:
            state = client.read_flow_run(run_id).state
        except ObjectNotFound:
            return
        if state and state.type in UNFINISHED:
            client.set_flow_run_state(run_id, crashed, force=True)
        for task_run in client.read_task_runs(
            flow_run_filter=FlowRunFilter(id=FlowRunFilterId(any_=[run_id])),
            task_run_filter=TaskRunFilter(
                state=TaskRunFilterState(type=TaskRunFilterStateType(any_=UNFINISHED))
            ),
        ):
            client.set_task_run_state(task_run.id, crashed, force=True)
