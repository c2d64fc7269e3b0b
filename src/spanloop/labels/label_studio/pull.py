"""Take in the annotations that were made, edited or deleted since the last look."""

from spanloop.campaign import OpenCampaign
from spanloop.core.errors import InputError
from spanloop.core.example import Question, digest
from spanloop.core.label import Entry, current_labels
from spanloop.core.reporting import warn
from spanloop.labels.gate import Gate
from spanloop.labels.label_studio import form
from spanloop.labels.label_studio.client import Client
from spanloop.labels.label_studio.project import SeenAnnotation, SeenProject, SeenTask
from spanloop.labels.label_studio.replies import Annotation, Stamp, Task
from spanloop.ledger import Transaction, batches, labels, pool, surplus

MAX_SECONDS = 600  # Label Studio's clock runs on while a tab is left open.


def pull(campaign: OpenCampaign, client: Client, project: SeenProject) -> None:
    """Brings `project` up to date. The server's time stamps are never compared with our clock."""

    def is_seen(stamp: Stamp) -> bool:
        return stamp.id in project.tasks and project.tasks[stamp.id].updated_at == stamp.updated_at

    latest = client.latest_stamps(project.id)
    if latest.total == len(project.tasks) and all(map(is_seen, latest.tasks)):
        return
    stamps = list(client.stamps(project.id))
    changed = list(client.tasks(project.id, [stamp.id for stamp in stamps if not is_seen(stamp)]))

    # Deleting a task is tidying up: its labels stay.
    project.tasks = {stamp.id: project.tasks[stamp.id] for stamp in stamps if stamp.id in project.tasks}
    with campaign.ledger.write() as db:
        gate = Gate(campaign.config)
        asked = {ask.question_id for ask in batches.all_asks(db)}
        for task in changed:
            question_id = pool.find(db, str(task.data.get("example_id")))
            seen = SeenTask(
                updated_at=task.updated_at,
                created_at=task.created_at,
                question_id=question_id if question_id in asked else None,
                overlap=task.overlap,
                is_labeled=task.is_labeled,
            )
            before = project.tasks.get(task.id)
            # On SQLite, a new task may get the id of one that was deleted.
            known = before.annotations if before and before.created_at == task.created_at else {}
            if seen.question_id:
                seen.annotations = _take_task(db, gate, task, seen.question_id, known)
            project.tasks[task.id] = seen
        project.save(db)


def _take_task(
    db: Transaction, gate: Gate, task: Task, question_id: int, known: dict[int, SeenAnnotation]
) -> dict[int, SeenAnnotation]:
    for deleted in known.keys() - {annotation.id for annotation in task.annotations}:
        _withdraw(db, question_id, known[deleted])
    seen = {}
    for annotation in sorted(task.annotations, key=lambda annotation: annotation.updated_at):
        before = known.get(annotation.id) or SeenAnnotation(updated_at="", annotator=annotation.annotator)
        seen[annotation.id] = now = before.model_copy(update={"updated_at": annotation.updated_at})
        if now.updated_at != before.updated_at:
            _take(db, gate, task, annotation, question_id, pool.fetch(db, [question_id])[question_id], now)
    return seen


def _take(
    db: Transaction,
    gate: Gate,
    task: Task,
    annotation: Annotation,
    question_id: int,
    question: Question,
    seen: SeenAnnotation,
) -> None:
    """Notes in `seen` what became of it."""
    try:
        reading = form.read(annotation, task, question)
    except InputError as error:
        warn(f"Label Studio task {task.id}: the annotation by {seen.annotator} is not used: {error}.")
        _withdraw(db, question_id, seen)
        seen.invalid, seen.label_id = True, None
        return
    seen.invalid = False

    current = current_labels(labels.history(db, question_id))
    elsewhere = any(label.annotator == seen.annotator and label.id != seen.label_id for label in current)
    if reading.kind == "skip" and elsewhere:  # They skip it because they have answered it before.
        return
    lead_time = annotation.lead_time
    seconds = None if lead_time is None else min(max(lead_time - seen.lead_time, 0), MAX_SECONDS)
    entry = Entry(
        question_id,
        seen.annotator,
        "label-studio",
        kind=reading.kind,
        answers=reading.answers,
        seconds=seconds,
        suggested=reading.suggested,
        token=f"label-studio:{digest(task.id, annotation.id, annotation.updated_at)}",
    )
    if gate.admit(db, entry) in ("bought", "stored"):
        seen.lead_time = lead_time or seen.lead_time
        seen.label_id = labels.history(db, question_id)[-1].id


def _withdraw(db: Transaction, question_id: int, seen: SeenAnnotation) -> None:
    surplus.remove(db, question_id, seen.annotator)
    for label in current_labels(labels.history(db, question_id)):
        # One that was kept apart at first became a label without our seeing it.
        came_late = seen.label_id is None and (label.source, label.annotator) == (
            "label-studio",
            seen.annotator,
        )
        if label.id == seen.label_id or came_late:
            labels.retract(db, label, ask_again=True)
