"""What Label Studio sends, as far as we read it."""

from typing import Any, ClassVar

from pydantic import BaseModel


class Reply(BaseModel):
    # The fields to ask for: all others cost the server time. The list also filters nested objects.
    include: ClassVar[str] = ""


class Access(Reply):
    access: str


class Added(Reply):
    task_ids: list[int]


class Project(Reply):
    include = "id,created_at,description"
    id: int
    created_at: str
    description: str | None = None


class Projects(Reply):
    include = Project.include
    results: list[Project]
    next: str | None


class Stamp(Reply):
    id: int
    updated_at: str  # Also moves when one of the task's annotations is made, edited or deleted.


class Stamps(Reply):
    include = "id,updated_at"
    tasks: list[Stamp]
    total: int


class Annotation(Stamp):
    created_username: str  # "Given Family email, user id"
    result: Any = None  # The server stores whatever it is sent.
    was_cancelled: bool = False
    lead_time: float | None = None  # Seconds in all, edits included.

    @property
    def annotator(self) -> str:
        words = self.created_username.rpartition(",")[0].split()
        return words[-1] if words else "label-studio"  # The account may have been deleted.


class Task(Stamp):
    created_at: str
    data: dict[str, Any]
    overlap: int
    is_labeled: bool
    annotations: list[Annotation]


class Tasks(Reply):
    include = ",".join(Task.model_fields | Annotation.model_fields)
    tasks: list[Task]
