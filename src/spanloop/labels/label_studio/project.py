"""The campaign's project, and what the ledger remembers of it."""

import html

from pydantic import BaseModel

from spanloop.campaign import OpenCampaign
from spanloop.labels.label_studio import form, replies
from spanloop.labels.label_studio.client import Client
from spanloop.ledger import Transaction, facts
from spanloop.ledger.facts import Facts

MAX_TITLE = 50
HOW_TO = (
    "Mark the shortest part of the passage that answers the question. If a suggested answer is wrong, "
    f'delete it first. Tick "{form.NO_ANSWER}" or "{form.BAD_QUESTION}" where that is so, '
    "and skip what you cannot decide."
)


class SeenAnnotation(BaseModel):
    updated_at: str
    annotator: str
    lead_time: float = 0  # As far as it has been counted.
    label_id: int | None = None  # What it became in the ledger.
    invalid: bool = False


class SeenTask(BaseModel):
    updated_at: str
    created_at: str
    question_id: int | None  # None: not a question that the campaign has asked.
    overlap: int
    is_labeled: bool
    annotations: dict[int, SeenAnnotation] = {}


class SeenProject(BaseModel):
    """As it was last read. It is saved with the labels that came from it, and never ahead of the server."""

    id: int
    created_at: str  # Another server has the same ids.
    instructions: str | None = None
    tasks: dict[int, SeenTask] = {}

    def save(self, db: Transaction) -> None:
        facts.update(db, Facts(label_studio=self.model_dump(mode="json", exclude_defaults=True)))


def find_project(campaign: OpenCampaign, client: Client) -> SeenProject:
    """Find the campaign's project, or create it if there is none or someone has deleted it."""
    with campaign.ledger.read() as db:
        known = facts.read(db)
    project = SeenProject.model_validate(known.label_studio) if known.label_studio else None
    found = project and client.project(project.id)
    if not (project and found and found.created_at == project.created_at):
        found = _marked(client, campaign.config.name, known.uid)
        project = SeenProject(id=found.id, created_at=found.created_at)

    instructions = campaign.config.labels.instructions
    if project.instructions != instructions:
        lines = [HOW_TO, *instructions.splitlines()]
        page = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
        client.change_project(
            project.id, {"expert_instruction": page, "show_instruction": bool(instructions)}
        )
        project.instructions = instructions
        with campaign.ledger.write() as db:
            project.save(db)
    return project


def _marked(client: Client, name: str, uid: str) -> replies.Project:
    """Find or create the project that bears this campaign's mark, which a killed run may have left."""
    mark = f"spanloop campaign {uid}"
    ours = [project for project in client.projects() if mark in (project.description or "")]
    if ours:
        return min(ours, key=lambda project: project.id)
    settings = {
        "title": f"spanloop: {name}"[:MAX_TITLE],
        "description": mark,
        "label_config": form.LABEL_CONFIG,
        "model_version": form.MODEL_VERSION,
        "show_collab_predictions": True,
        "enable_empty_annotation": False,
        "skip_queue": "IGNORE_SKIPPED",  # A skipped question is not asked again.
    }
    return client.create_project(settings)
