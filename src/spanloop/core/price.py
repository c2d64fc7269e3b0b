"""What labels and computing cost."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Price:
    since: float = field(compare=False)
    per_label: float | None
    per_hour: float | None
    compute_per_hour: float | None
    seconds_per_label: float  # Assumed where nothing measured the time.

    @property
    def covers_labels(self) -> bool:
        return self.per_label is not None or self.per_hour is not None

    def of_work(self, labels: int, seconds: float) -> float:
        """The cost of so many labels and so much of an annotator's time."""
        return (self.per_label or 0) * labels + (self.per_hour or 0) * seconds / 3600

    def of_compute(self, seconds: float) -> float:
        return (self.compute_per_hour or 0) * seconds / 3600
