"""Arms against a baseline, on every test set."""

from collections.abc import Mapping
from dataclasses import dataclass

from spanloop.study.curves import Curve, Estimate, labels_saved

NO_DIFFERENCE = "no difference shown"


@dataclass(frozen=True)
class Outcome:
    """One arm on one test set."""

    arm: str
    curve: Curve
    last: Estimate  # F1 after the last round.
    area: Estimate  # Mean F1 over the labels that all arms cover.
    saturation: Estimate | None  # In labels; None without a model of the full data.
    gain: Estimate | None  # In area, over the baseline; None for the baseline itself, as is `saved`.
    saved: Estimate | None  # Percent of the baseline's labels.

    @property
    def verdict(self) -> str:
        if self.gain is None:
            return "baseline"
        if self.curve.seeds == 1:  # The interval then leaves out the largest source of error.
            return f"{NO_DIFFERENCE} (one seed)"
        return "better" if self.gain.low > 0 else "worse" if self.gain.high < 0 else NO_DIFFERENCE


@dataclass(frozen=True)
class Comparison:
    test: str
    questions: int
    outcomes: list[Outcome]  # The baseline first.
    full: Curve | None  # Its last point is the model of the whole pool.

    @classmethod
    def of(cls, test: str, questions: int, curves: Mapping[str, Curve], full: Curve | None) -> "Comparison":
        """The first curve is the baseline."""
        baseline = next(iter(curves.values()))
        low = max(curve.labels[0] for curve in curves.values())
        high = min(curve.labels[-1] for curve in curves.values())
        baseline_area = baseline.area(low, high)
        outcomes: list[Outcome] = []
        for arm, curve in curves.items():
            area, rival = curve.area(low, high), bool(outcomes)
            outcomes.append(
                Outcome(
                    arm,
                    curve,
                    last=Estimate.of(curve.f1[:, -1]),
                    area=Estimate.of(area),
                    saturation=Estimate.of(curve.saturation(full)) if full else None,
                    gain=Estimate.of(area - baseline_area) if rival else None,
                    saved=Estimate.of(labels_saved(curve, baseline)) if rival and low < high else None,
                )
            )
        return cls(test, questions, outcomes, full)
