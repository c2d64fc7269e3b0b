"""The campaign's project, and what the ledger remembers of it."""

import html

from pydantic import BaseModel

from spanloop.campaign import Campaign
from spanloop.labels.label_studio import form, replies
from spanloop.labels.label_studio.client import Client
from spanloop.ledger import Transaction, facts

FACT = "label_studio"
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


class Project(BaseModel):
    """As it was last read. It is saved with the labels that came from it, and never ahead of the server."""

    id: int
    created_at: str  # Another server has the same ids.
    instructions: str | None = None
    tasks: dict[int, SeenTask] = {}

    def save(self, db: Transaction) -> None:
        facts.put(db, FACT, self.model_dump(mode="json", exclude_defaults=True))


def find_project(campaign: Campaign, client: Client) -> Project:
    """Creates it if there is none, also when someone has deleted it."""
    with campaign.ledger.read() as db:
        saved, uid = facts.get(db, FACT), facts.get(db, "uid")
    project = Project.model_validate(saved) if saved else None
    found = project and client.project(project.id)
    if not (project and found and found.created_at == project.created_at):
        found = _marked(client, campaign.config.name, uid)
        project = Project(id=found.id, created_at=found.created_at)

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
    """Titles are not unique, and a run may have died just after it created the project."""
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
