"""A campaign's single values. Their names and shapes are part of the ledger's format."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict
from sqlalchemy import delete, insert, select

from spanloop.core.defaults import Defaults
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import facts

FILES_UNFINISHED = "unfinished"  # No digest equals it, so the next run takes the files in again.


@dataclass(frozen=True)
class FileSet:
    """A test or unseen set that came from files."""

    identity: str  # Changes with its questions.
    version: str  # Changes with their labels too.
    size: int


@dataclass(frozen=True)
class Promotion:
    round_id: int | None  # The champion. None: the first one waits for `promote`.
    scores: str  # A digest of the scores that it was chosen on.
    previous: int | None = None  # The champion before it.
    proposed: int | None = None  # The round that the scores call for, if the user holds on to another.
    pinned: bool = False
    manual: bool = False  # It was chosen under `promotion: manual`.


@dataclass(frozen=True)
class Arrivals:
    """Where the questions begin that came after the campaign had stopped. Both are ids of the pool."""

    admitted: int  # The last question that may be asked without a probe.
    examined: int  # The last question that a probe was drawn from.


@dataclass(frozen=True)
class Mirrored:
    """What was last written to MLflow."""

    key: str | None  # A digest of it. None: the champion's weights were missing.
    experiment: str
    run: str | None
    place: str  # A digest of the store's address and the experiment's name.
    glance: str | None  # What a quick look at the store gave afterwards.
    model: str | None = None  # The registered model, if the campaign's name was taken.


@dataclass(frozen=True)
class Audition:
    """How an assistant did on the test set."""

    assistant: str
    key: str  # A digest of its settings, the test labels and the champion.
    finished: bool  # No outage cut it short.
    questions: int
    is_better: bool = False
    f1: float | None = None  # None: it has answered too few.
    champion_f1: float | None = None  # On the same questions. None: there was no champion.
    error: float = 0  # The standard error of the difference.


@dataclass(frozen=True)
class PrefectServer:
    url: str


class Facts(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    uid: str = ""  # Tells the campaign from others of its name. Empty before the first run.
    defaults: Defaults | None = None  # Of the release that first ran it.
    files: str | None = None  # A digest of the data files as they were last taken in.
    sets: dict[str, FileSet] = {}
    pool_at_start: int = 0
    pool_passages: int = 0
    pool_fingerprint: str = ""
    left_out: dict[str, int] = {}  # By reason: the questions of the pool's files that were not taken in.
    split: str | None = None  # A digest of the pool and the sets for which test data was last marked.
    exhausted: str | None = None  # A digest of the files and caps under which nothing was left to ask.
    rest: Arrivals | None = None
    checkpoints: dict[str, bool] = {}  # By `model.name`: does it answer questions before any training?
    champion: Promotion | None = None
    tracking: Mirrored | None = None
    announced: dict[str, float] = {}  # By event: when the batch or round that it last told of was opened.
    prefect_api: PrefectServer | None = None  # Of `spanloop schedule`, while that runs.
    flow_run: str | None = None  # The last one that held the campaign.
    run_open: bool | None = None  # A flow was launched, and has not been seen to end.
    fault: str | None = None  # Why the last run failed.
    label_studio: dict[str, Any] | None = None  # A `labels.label_studio.project.SeenProject`.
    label_studio_fault: str | None = None
    audition: Audition | None = None
    assistant_rest: str | None = (
        None  # A digest of the settings and files under which it has answered enough.
    )
    assistant_limit: float | None = None  # The `max_cost` under which it last had to leave questions unasked.
    assistant_fault: str | None = None  # Why it failed in this run. The next run tries it again.


def read(db: Transaction) -> Facts:
    rows = db.execute(select(facts.c.name, facts.c.value).where(facts.c.campaign == db.campaign))
    return Facts.model_validate({row.name: row.value for row in rows})


def update(db: Transaction, changes: Facts) -> None:
    """Store the facts that were given to `changes`, and leave the others. None removes a fact."""
    for name, value in changes.model_dump(mode="json", include=changes.model_fields_set).items():
        db.execute(delete(facts).where(facts.c.campaign == db.campaign, facts.c.name == name))
        if value is not None:
            db.execute(insert(facts).values(campaign=db.campaign, name=name, value=value))


def campaigns(db: Transaction) -> list[str]:
    """The names of all campaigns in this ledger."""
    return list(db.execute(select(facts.c.campaign).distinct().order_by(facts.c.campaign)).scalars())
