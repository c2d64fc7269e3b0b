"""What a simulation needs to know: its settings, and the labelled data that stands in for people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from spanloop.example import Example, digest
from spanloop.reader.recipe import Recipe


@dataclass(frozen=True)
class Arm:
    model: str
    strategy: str
    goals: tuple[int, ...]  # The labels to have after each round.
    recipe: Recipe = field(default_factory=Recipe)
    warm: bool = False
    max_length: int | None = None
    per_context: int | None = None
    max_contexts: int | None = None
    candidates: int | Literal["all"] | None = None
    eda: Mapping[str, Any] | None = None  # Arguments of `spanloop.augment.augment`.
    device: str = field(default="auto", repr=False)  # Not in the repr: a study may move between machines.

    def takes_all(self, goal: int, data: "Data") -> bool:
        return goal >= len(data.pool) and not (self.per_context or self.max_contexts)


@dataclass(frozen=True)
class Data:
    pool: Sequence[Example]
    tests: Mapping[str, Sequence[Example]]  # "test" and the unseen sets.

    def fingerprint(self) -> str:
        sets = {"": self.pool, **self.tests}
        return digest(*(digest(name, *map(digest, examples)) for name, examples in sets.items()))
