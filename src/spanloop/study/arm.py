"""What a simulation needs to know: its settings, and the labelled data that stands in for people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from spanloop.core.example import Example, digest
from spanloop.core.spec import Training


@dataclass(frozen=True)
class GoldData:
    pool: Sequence[Example]
    tests: Mapping[str, Sequence[Example]]  # "test" and the unseen sets.
    pool_at_start: int  # Before a test set was held out. A batch that is a share is a share of this.
    language: str | None = None

    def fingerprint(self) -> str:
        sets = {"": self.pool, **self.tests}
        data = digest(*(digest(name, *map(digest, examples)) for name, examples in sets.items()))
        return digest(data, self.language) if self.language else data


@dataclass(frozen=True)
class Arm:
    """Its repr names the files of its saved rounds."""

    training: Training
    strategy: str
    goals: tuple[int, ...]  # The labels to have after each round.
    per_context: int | None = None
    max_contexts: int | None = None
    candidates: int | Literal["all"] | None = None
    device: str = field(default="auto", repr=False)  # A study may move between machines.

    def takes_all(self, goal: int, data: GoldData) -> bool:
        return goal >= len(data.pool) and not (self.per_context or self.max_contexts)
