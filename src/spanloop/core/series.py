"""A study's results as plain numbers, for whatever records them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ArmSeries:
    name: str
    key: str  # Changes with all that decides the arm's curves.
    colour: str
    settings: dict[str, str]
    f1: dict[str, list[tuple[int, float]]]  # By test set: each round's labels and mean F1.
