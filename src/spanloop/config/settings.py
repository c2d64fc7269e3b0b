"""The keys of the campaign file, with their types and defaults."""

import os
import re
import time
import unicodedata
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from spanloop.config.data import Data
from spanloop.config.section import (
    Amount,
    AnyCase,
    Count,
    Names,
    Positive,
    Section,
    Share,
    fraction,
    listed,
    not_a_switch,
    section_or_switch,
)
from spanloop.config.teachers import AssistantSection, Distil
from spanloop.core.defaults import Defaults, RecipeName
from spanloop.core.example import TEST
from spanloop.core.languages import language_code
from spanloop.core.price import Price
from spanloop.core.recipe import Recipe
from spanloop.core.source import Source
from spanloop.core.spec import OPERATIONS, EdaSettings, Operation, Training

DEFAULT_MODEL = "deepset/roberta-base-squad2"
MAX_HOLDOUT = 500


class ByColumn(Section):
    column: str


class Holdout(Section):
    # auto: by document where the pool has enough of them, and else by context.
    by: Annotated[Literal["auto", "document", "context", "question"], AnyCase] | ByColumn = "auto"
    size: Count | None = None

    @field_validator("by", mode="wrap")
    @classmethod
    def _one_message(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError("must be auto, document, context, question or {column: NAME}") from None

    @property
    def unit(self) -> Literal["context", "question"]:
        """What a test question takes out of training at the least."""
        return "question" if self.by == "question" else "context"

    @property
    def column(self) -> str | None:
        return self.by.column if isinstance(self.by, ByColumn) else None

    @property
    def names_documents(self) -> bool:
        """Has the user asked for whole documents to be held out?"""
        return self.by == "document" or self.column is not None

    @property
    def key(self) -> str:
        """Stands for `by` in digests. What `auto` has chosen is recorded with each test batch."""
        return "context" if self.by == "auto" else str(self.by)

    def default_size(self, pool_size: int) -> int:
        """The test questions to hold out of a pool where `size` is not set and the budget allows."""
        return min(MAX_HOLDOUT, pool_size // 5)


class Tracking(Section):
    uri: str | None = None
    experiment: str | None = None


class ModelSection(Section):
    name: str = DEFAULT_MODEL
    device: str = "auto"
    recipe: Annotated[RecipeName, AnyCase] = "adaptive"
    epochs: Positive | None = None
    learning_rate: Positive | None = None
    max_length: Annotated[int, Field(ge=32)] | None = None
    retrain: Annotated[Literal["restart", "warm"], AnyCase] = "restart"

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|mps|cuda(:(0|[1-9]\d?))?", device.lower()):
            raise ValueError("must be auto, cpu, mps, cuda or cuda:N")
        return device.lower()

    @property
    def is_adaptive(self) -> bool:
        return self.recipe == "adaptive" and self.epochs is None and self.learning_rate is None


class Sampling(Section):
    strategy: Annotated[str, AnyCase] = "default"
    batch: int | float | None = None  # A count, or a share of the pool. None: a campaign's batches grow.
    per_context: Count | None = None
    max_contexts: Count | None = None
    candidates: Count | Literal["all"] | None = None
    together: bool | None = None  # Ask a passage's questions together. None: where that saves people reading.

    @field_validator("batch", mode="before")
    @classmethod
    def _count_or_share(cls, value: Any) -> int | float:
        text = str(value).strip()
        if re.fullmatch(r"[1-9]\d*", text):
            return int(text)
        if re.fullmatch(r"0?\.\d+|\d+(\.\d+)? ?%", text) and 0 < float(fraction(text)) <= 1:
            return float(fraction(text))
        raise ValueError("must be a count such as 100, or a share of the pool such as 1.5%")

    def batch_size(self, pool_size: int) -> int:
        """Count the questions of a batch where all are of one size, as in a study."""
        if self.batch is None:
            return min(max(round(0.015 * pool_size), 50), 200)
        return self.batch if isinstance(self.batch, int) else max(round(self.batch * pool_size), 1)


class Labels(Section):
    source: Annotated[Literal["oracle", "queue", "label-studio"], AnyCase] = "oracle"
    existing: Data | None = None
    cost_per_label: Amount | None = None
    cost_per_hour: Amount | None = None
    compute_per_hour: Amount | None = None
    currency: str = "USD"
    seconds_per_label: Positive = 60  # Assumed where nothing measured the time.
    overlap: Share = 0
    deadline: timedelta | None = None
    min_done: Annotated[Share, Field(gt=0)] = 0.8
    instructions: str = ""
    url: str | None = None  # Of Label Studio.

    @field_validator("deadline", mode="before")
    @classmethod
    def _duration(cls, value: Any) -> timedelta:
        match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?(s|m|h|d)(econd|in|inute|our|ay)?s?", str(value).lower())
        if not match:
            raise ValueError("must be a time with its unit, such as 90m, 48h or 2d")
        return timedelta(seconds=float(match[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[match[2]])

    @property
    def asks_people(self) -> bool:
        return self.source != "oracle"

    def second_opinions(self, questions: int) -> int:
        """How many questions of a batch of this size go to two people."""
        return round(self.overlap * questions) if self.asks_people else 0

    @property
    def is_timed(self) -> bool:
        """Does the time that a label takes matter to anyone?"""
        return self.asks_people or self.cost_per_hour is not None

    @property
    def price(self) -> Price:
        """The prices in the file, as holding from now on."""
        rates = (self.cost_per_label, self.cost_per_hour, self.compute_per_hour)
        return Price(time.time(), *rates, self.seconds_per_label)


class Eda(Section):
    alpha: Annotated[Share, Field(gt=0)] | None = None
    n_aug: Count | None = None
    operations: Annotated[tuple[Operation, ...], Field(min_length=1), BeforeValidator(listed)] = OPERATIONS


class Augment(Section):
    eda: Eda | None = None

    @field_validator("eda", mode="before")
    @classmethod
    def _section_or_switch(cls, value: Any) -> Any:
        return section_or_switch(value)


class Stop(Section):
    max_labels: Annotated[int, Field(ge=0), BeforeValidator(not_a_switch)] | None = None
    max_cost: Amount | None = None
    target_f1: Annotated[Positive, Field(le=100)] | None = None
    min_gain: Positive | None = None
    saturation: Annotated[Share, Field(gt=0)] | None = 0.995
    falling: bool = True  # Stop when the last labels have made the model worse,
    flat: bool = True  # and when it has learned nothing from many.
    watch: Names = (TEST,)
    probe: Annotated[int, Field(ge=0)] = 100  # New questions that are labelled before a campaign reopens.

    @field_validator("saturation", mode="before")
    @classmethod
    def _on_or_off(cls, value: Any) -> Any:
        return section_or_switch(value, when_on=0.995)


class Champion(Section):
    promotion: Annotated[Literal["auto", "manual"], AnyCase] = "auto"
    precision: Annotated[Share, Field(gt=0, lt=1)] = 0.9  # Of the answers that need no review.
    refit: bool = True  # At a stop, the champion is trained once more with the test labels that were bought.


class Ray(Section):
    address: str | None = None  # None: a cluster on this machine.
    gpus: Amount = 0  # For each task.
    shards: Count = 2


def current_defaults() -> Defaults:
    """The defaults of a campaign that begins now."""
    model = ModelSection()
    return Defaults(model.name, model.recipe, Champion().refit)


def _unless_set(section: Section, **values: Any) -> Section:
    unset = {name: value for name, value in values.items() if name not in section.model_fields_set}
    return section.model_copy(update=unset)


class Config(Section):
    file: Path = Field(exclude=True)  # The campaign file itself, which paths are relative to.
    name: str
    pool: Data
    test: Data | None = None
    unseen: dict[str, Data] = Field(default_factory=dict)
    holdout: Holdout = Field(default_factory=Holdout)
    language: Annotated[str, BeforeValidator(language_code)] | None = None  # None: by each context's script.
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    workspace: str = "workspace"
    ledger: str | None = Field(None, repr=False)
    tracking: Tracking | None = Field(default_factory=Tracking)  # None: `tracking: off`.
    model: ModelSection = Field(default_factory=ModelSection)
    sampling: Sampling = Field(default_factory=Sampling)
    labels: Labels = Field(default_factory=Labels)
    augment: Augment = Field(default_factory=Augment)
    stop: Stop = Field(default_factory=Stop)
    champion: Champion = Field(default_factory=Champion)
    distil: Distil | None = None  # None: only `spanloop distil` trains a student.
    assistant: AssistantSection | None = None
    ray: Ray | None = None

    @field_validator("name")
    @classmethod
    def _plain_name(cls, name: str) -> str:
        name = unicodedata.normalize("NFC", name)
        if not re.fullmatch(r"\w[\w .-]{0,79}", name):  # It names a folder, and a model in MLflow.
            raise ValueError("must be at most 80 letters, digits, spaces, dots or hyphens")
        return name

    @field_validator("tracking", "distil", "assistant", "ray", mode="before")
    @classmethod
    def _section_or_switch(cls, value: Any) -> Any:
        return section_or_switch(value)

    @field_validator("unseen")
    @classmethod
    def _set_names(cls, sets: dict[str, Data]) -> dict[str, Data]:
        sets = {unicodedata.normalize("NFC", name): data for name, data in sets.items()}
        for name in sets:
            if not re.fullmatch(r"\w[\w .-]{0,79}", name):  # It becomes part of MLflow's metric names.
                raise ValueError(f"the name {name!r} may hold only letters, digits, spaces, dots and hyphens")
            if re.fullmatch(rf"{TEST}|new-\d+", name):
                raise ValueError(f"the name {name!r} is taken by spanloop's own sets")
        return sets

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if unknown := set(self.stop.watch) - {TEST, *self.unseen}:
            known = ", ".join([TEST, *self.unseen])
            raise ValueError(f"stop.watch names {min(unknown)!r}, but the test sets are: {known}")
        priced = self.labels.cost_per_label or self.labels.cost_per_hour
        if self.stop.max_cost is not None and not priced:
            raise ValueError("stop.max_cost needs a price: set labels.cost_per_label or labels.cost_per_hour")
        if self.labels.asks_people and self.stop.max_labels is None and self.stop.max_cost is None:
            raise ValueError(
                "a campaign that asks people needs a budget: set stop.max_labels or stop.max_cost"
            )
        return self

    def with_defaults(self, defaults: Defaults | None) -> "Config":
        """Fill in what the file leaves out from the defaults that a campaign began with."""
        if defaults is None:
            return self
        model = _unless_set(self.model, name=defaults.model, recipe=defaults.recipe)
        champion = _unless_set(self.champion, refit=defaults.refit)
        return self.model_copy(update={"model": model, "champion": champion})

    def path(self, name: str) -> Path:
        return self.file.parent / os.path.expanduser(name)

    def source(self, data: Data) -> Source:
        return data.source(self.file.parent)

    def checkpoint(self, name: str) -> str:
        """Resolve a model's name to its folder beside the campaign file, or else its name on the Hub."""
        return str(self.path(name)) if self.path(name).is_dir() else name

    @property
    def training(self) -> Training:
        """How the campaign's rounds are to be trained."""
        model, eda = self.model, self.augment.eda
        is_current = model.recipe == "adaptive"  # `fixed` stays as it was, for the campaigns that have it.
        return Training(
            checkpoint=self.checkpoint(model.name),
            recipe=Recipe(model.epochs, model.learning_rate, hard_windows=is_current, sieves=is_current),
            adaptive=model.is_adaptive,
            warm=model.retrain == "warm",
            max_length=model.max_length,
            eda=EdaSettings(eda.alpha, eda.n_aug, eda.operations) if eda else None,
        )

    @property
    def given_sets(self) -> dict[str, Data]:
        return ({TEST: self.test} if self.test else {}) | self.unseen

    @property
    def sources(self) -> list[Source]:
        """All the data that the campaign reads."""
        named = (self.pool, self.labels.existing, *self.given_sets.values())
        return [self.source(data) for data in named if data]

    @property
    def folder(self) -> Path:
        """The workspace."""
        return self.path(self.workspace)

    @property
    def ledger_url(self) -> str | None:
        """None: the SQLite file in the workspace."""
        return self.ledger or os.environ.get("SPANLOOP_LEDGER") or None
