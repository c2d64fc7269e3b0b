"""The rounds of one arm and seed, kept in a JSON file so that a study goes on where it stopped."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class SimulatedRound:
    labels: int
    picks: list[int]  # Places in the pool.
    f1: dict[str, list[float]]  # Test set -> one score a question, so that comparisons can be paired.


def read_rounds(path: Path) -> list[SimulatedRound]:
    return [SimulatedRound(**entry) for entry in json.loads(path.read_text())] if path.exists() else []


def write_rounds(path: Path, rounds: list[SimulatedRound]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps([asdict(one) for one in rounds], separators=(",", ":")))
    partial.replace(path)
