"""Arms against a baseline, on every test set."""

from collections.abc import Mapping
from dataclasses import dataclass

from spanloop.study.curves import Curve, Interval, labels_saved, shared_labels

NO_DIFFERENCE = "no difference shown"


@dataclass(frozen=True)
class ArmResult:
    """One arm on one test set."""

    arm: str
    curve: Curve
    is_baseline: bool
    last: Interval  # F1 after the last round.
    area: Interval | None  # Mean F1 over the labels that all arms cover, if there are any.
    saturation: Interval | None  # In labels; None without a model of the full data.
    gain: Interval | None  # In area over the baseline, where both have labels. None for the baseline.
    saved: Interval | None  # Percent of the baseline's labels.

    @property
    def verdict(self) -> str:
        if self.gain is None:
            return "baseline" if self.is_baseline else "no labels in common"
        if self.curve.seeds == 1:  # The interval then leaves out the largest source of error.
            return f"{NO_DIFFERENCE} (one seed)"
        return "better" if self.gain.low > 0 else "worse" if self.gain.high < 0 else NO_DIFFERENCE


@dataclass(frozen=True)
class Comparison:
    test: str
    questions: int
    results: list[ArmResult]  # The baseline first.
    full: Curve | None  # Its last point is the model of the whole pool.

    @classmethod
    def of(cls, test: str, questions: int, curves: Mapping[str, Curve], full: Curve | None) -> "Comparison":
        """The first curve is the baseline."""
        baseline, everywhere = next(iter(curves.values())), shared_labels(curves.values())
        results: list[ArmResult] = []
        for arm, curve in curves.items():
            gain = saved = None
            if results and (both := shared_labels([curve, baseline])):
                gain = curve.area(*both) - baseline.area(*both)
                saved = labels_saved(curve, baseline, both[0]) if both[0] < both[1] else None
            results.append(
                ArmResult(
                    arm,
                    curve,
                    is_baseline=not results,
                    last=Interval.of(curve.f1[:, -1]),
                    area=Interval.of(curve.area(*everywhere)) if everywhere else None,
                    saturation=Interval.of(curve.saturation(full)) if full else None,
                    gain=None if gain is None else Interval.of(gain),
                    saved=None if saved is None else Interval.of(saved),
                )
            )
        return cls(test, questions, results, full)
