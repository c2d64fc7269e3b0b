"""Labelling in Label Studio, Community edition. docs/label-studio.md describes it."""

from spanloop.campaign import OpenCampaign
from spanloop.labels.label_studio.client import Client, Outage
from spanloop.labels.label_studio.project import find_project
from spanloop.labels.label_studio.pull import pull
from spanloop.labels.label_studio.push import push
from spanloop.ledger import facts
from spanloop.ledger.facts import Facts


def exchange(campaign: OpenCampaign) -> None:
    """Take in what was annotated, and send what is open. The caller holds the campaign's lock.

    Raises InputError for a missing address or a token that is missing or refused. An outage is only noted.
    """
    with Client(campaign.config.labels.url) as client:
        try:
            project = find_project(campaign, client)
            pull(campaign, client, project)
            fault = push(campaign, client, project)
        except Outage as outage:
            fault = f"Label Studio at {client.url} {outage}. The next run tries again."
    with campaign.ledger.write() as db:
        facts.update(db, Facts(label_studio_fault=fault))
