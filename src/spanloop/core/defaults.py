"""The defaults that a campaign keeps for life, so that no upgrade changes its models unasked."""

from dataclasses import dataclass
from typing import Literal

RecipeName = Literal["adaptive", "fixed"]


@dataclass(frozen=True)
class Defaults:
    model: str  # For `model.name`.
    recipe: RecipeName  # For `model.recipe`.
    refit: bool  # For `champion.refit`.
