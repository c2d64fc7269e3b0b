"""What decides a round's model, apart from its labels."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from spanloop.core.recipe import Recipe

Operation = Literal["synonym", "insert", "swap", "delete"]
OPERATIONS: tuple[Operation, ...] = get_args(Operation)


@dataclass(frozen=True)
class EdaSettings:
    alpha: float | None = None  # None: the paper's value for so many labels.
    n_aug: int | None = None  # Likewise.
    operations: tuple[Operation, ...] = OPERATIONS


@dataclass(frozen=True)
class Training:
    """How the user wants rounds to be trained. What is None is left to the defaults."""

    checkpoint: str  # A name on the Hub, or a folder.
    recipe: Recipe = field(default_factory=Recipe)
    adaptive: bool = False  # Each round chooses how hard it is trained. See `Recipe.adaptive`.
    warm: bool = False  # A round goes on from the one before, where it can.
    max_length: int | None = None
    eda: EdaSettings | None = None


@dataclass(frozen=True)
class Spec:
    """How one round is trained, with every default filled in. With its labels, it rebuilds the model.

    Rounds that ledger format 0001 recorded have no revision, and a `max_length` only if the user gave one.
    """

    checkpoint: str
    revision: str | None  # The checkpoint's commit on the Hub, or a digest of its folder.
    max_length: int | None
    head_seed: int  # Draws the span head of a checkpoint that has none.
    seed: int  # Orders the training windows, and draws replayed labels and EDA's variants.
    recipe: Recipe
    eda: EdaSettings | None
    abstains: bool  # For a round without labels: may the checkpoint say that there is no answer?
    parts: tuple[int, ...] = ()  # Further models are trained on so many of its labels, for a first forecast.
    assistant: str | None = None  # The one whose answers it is given.

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Spec":
        """Read back what `dataclasses.asdict` gave."""
        values = dict(stored)
        options = {name: tuple(stored["recipe"][name]) for name in ("blends", "no_answer_odds")}
        values["recipe"] = Recipe(**stored["recipe"] | options)
        values["parts"] = tuple(stored["parts"])
        if eda := stored["eda"]:
            values["eda"] = EdaSettings(eda["alpha"], eda["n_aug"], tuple(eda["operations"]))
        return cls(**values)


@dataclass(frozen=True)
class TrainingLog:
    """How a round's training went. A round without labels has only its device and its choice."""

    device: str
    steps: int | None = None
    loss: float | None = None  # The mean of the last tenth of the steps.
    unfit: int | None = None  # Questions left out because no window holds a whole answer.
    learning_rate: float | None = None
    variants: int | None = None
    wrong_passages: int | None = None  # The unanswerable examples that were made.
    blend: float | None = None  # The share of its training that the model kept.
    no_answer_odds: float | None = None  # As the round chose them.
    tried: dict[str, float] | None = None  # The F1 of each option, on the questions that chose.
    # Of a refitted model: did it pass the check against its twin? Its `promotion` says why.
    passed: bool | None = None
    assisted: bool | None = None  # Did it learn from the assistant's answers? None: it was given none.
    assisted_gain: float | None = None  # The F1 that they added, on the questions that chose.
    teacher_f1: float | None = None  # Of a student whose teacher is no round of the campaign.
