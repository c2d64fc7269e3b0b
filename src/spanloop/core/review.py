"""Which of a model's answers a person should look at."""

from dataclasses import dataclass

from spanloop.core.prediction import Span

THRESHOLDS_FILE = "thresholds.json"


@dataclass(frozen=True)
class Thresholds:
    """The confidences from which answers are right often enough. None: there is none, so all are flagged."""

    span: float | None = None
    no_answer: float | None = None

    def needs_review(self, answer: Span) -> bool:
        threshold = self.span if answer.text else self.no_answer
        return threshold is None or answer.probability < threshold


@dataclass(frozen=True)
class ModelAnswer:
    text: str  # Empty: the context has no answer.
    start: int  # In code points of the context; -1 for no answer.
    confidence: float  # The model's probability for it, from 0 to 1.
    needs_review: bool  # Its confidence is too low for the precision that the campaign asks for.

    @classmethod
    def of(cls, span: Span, thresholds: Thresholds) -> "ModelAnswer":
        return cls(
            span.text, span.start if span.text else -1, span.probability, thresholds.needs_review(span)
        )
