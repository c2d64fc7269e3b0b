"""Make the open tasks match the open questions.

Nothing here writes to the ledger: the next pull reads what arrived, so a crash cannot send anything twice.
Nothing is deleted either, since someone may be working on it. A task is closed by leaving it no free place.
"""

from spanloop.campaign import OpenCampaign
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.labels import cards
from spanloop.labels.handout import handout
from spanloop.labels.label_studio import form
from spanloop.labels.label_studio.client import PAGE, Client
from spanloop.labels.label_studio.project import SeenProject, SeenTask
from spanloop.ledger import batches, labels

MAX_NAMED = 10


def push(campaign: OpenCampaign, client: Client, project: SeenProject) -> str | None:
    """Open and close tasks. Returns a sentence for `status` if invalid annotations reopened questions."""
    with campaign.ledger.read() as db:
        people = handout(db, campaign.config)
        retracted = {label.replaces for label in labels.history(db) if label.kind == "retract"}
        newest = {task.question_id: task for _, task in sorted(project.tasks.items())}
        live = {i: newest[i] for i in people if i in newest and not _is_spoiled(newest[i], retracted)}
        rounds = {batch.id: batch.round for batch in batches.all_batches(db)}
        missing = [cards.card(db, question_id) for question_id in people if question_id not in live]

    for task_id, task in project.tasks.items():
        if task.question_id is not None:
            taken = len({annotation.annotator for annotation in task.annotations.values()})
            free = people[task.question_id] if live.get(task.question_id) is task else 0
            if task.is_labeled == bool(free) or (free and task.overlap != taken + free):
                client.set_places(task_id, taken, free)

    for start in range(0, len(missing), PAGE):
        chunk = missing[start : start + PAGE]
        ids = client.add_tasks(project.id, [form.new_task(card, rounds[card.batch_id]) for card in chunk])
        for task_id, card in zip(ids, chunk, strict=True):
            if people[card.id] > 1:
                client.set_places(task_id, 0, people[card.id])
    if missing:
        say(f"Sent {counted(len(missing), 'question')} to {client.url}/projects/{project.id}")

    invalid = [
        str(task_id)
        for task_id, task in project.tasks.items()
        if task.question_id in people and any(seen.invalid for seen in task.annotations.values())
    ]
    listed = ", ".join(invalid[:MAX_NAMED])
    if len(invalid) > MAX_NAMED:
        listed += ", ..."
    return f"Asked again because of invalid annotations in Label Studio: task {listed}." if invalid else None


def _is_spoiled(task: SeenTask, retracted: set[int | None]) -> bool:
    """Does asking again take a new task? Label Studio never shows a person the same one twice."""
    return any(seen.invalid or seen.label_id in retracted for seen in task.annotations.values())
