"""Serve a campaign as a deployment from this process. deployments/prefect.yaml is the same for workers."""

import os
from contextlib import suppress

from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.events import DeploymentEventTrigger
from prefect.types.entrypoint import EntrypointType

from spanloop.campaign import OpenCampaign
from spanloop.campaign.events import BATCH_LABELLED, resource_id
from spanloop.core.errors import Busy, SpanloopError
from spanloop.flows.campaign import run_campaign
from spanloop.flows.runs import close_dead_run
from spanloop.ledger import facts
from spanloop.ledger.facts import Facts, PrefectServer
from spanloop.ledger.lock import campaign_lock


def serve(campaign: OpenCampaign, cron: str) -> None:
    """Serve until Ctrl-C or SIGTERM. Each run is a process of its own, which gives its memory back."""
    config = campaign.config
    with suppress(Busy), campaign_lock(campaign.ledger):
        close_dead_run(campaign)  # It would keep the deployment's one slot for minutes.
    labelled = {"expect": [BATCH_LABELLED], "match": {"prefect.resource.id": resource_id(config.name)}}
    with campaign.ledger.write() as db:  # For the labelling page and `import`, which run in other shells.
        facts.update(db, Facts(prefect_api=PrefectServer(os.environ["PREFECT_API_URL"])))
    try:
        run_campaign.serve(
            config.name,
            cron=cron,
            paused=False,
            triggers=[DeploymentEventTrigger.model_validate(labelled)],
            global_limit=ConcurrencyLimitConfig(
                limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
            ),
            parameters={"config": str(config.file)},
            entrypoint_type=EntrypointType.MODULE_PATH,
            print_starting_message=False,
        )
    finally:
        with suppress(SpanloopError), campaign.ledger.write() as db:
            facts.update(db, Facts(prefect_api=None))
