"""What the reader says about a question. Free of torch, so that any module may name these types."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """A possible answer. Empty text means that the context has none."""

    text: str
    start: int
    probability: float


@dataclass(frozen=True, slots=True)
class Prediction:
    spans: tuple[Span, ...]  # The likeliest first.
    entropy: float  # Mean of the start and the end distribution's, in nats.
    tokens: int  # Of the context.

    @property
    def text(self) -> str:
        return self.spans[0].text

    @property
    def confidence(self) -> float:
        return self.spans[0].probability
