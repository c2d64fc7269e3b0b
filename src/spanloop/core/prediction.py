"""What the reader says about a question. Free of torch, so that any module may name these types."""

from dataclasses import dataclass, replace

from spanloop.core.example import Answer, Example, Question

TOP_SPANS = 3


@dataclass(frozen=True, slots=True)
class Span:
    """A possible answer. Empty text means that the context has none."""

    text: str
    start: int
    probability: float


@dataclass(frozen=True, slots=True)
class Prediction:
    spans: tuple[Span, ...]  # The answer first, then the next likeliest.
    entropy: float  # Mean of the start and the end distribution's, in nats.
    tokens: int  # Of the context.
    no_answer: float = 0  # The probability that there is none.

    @property
    def text(self) -> str:
        return self.spans[0].text

    @property
    def confidence(self) -> float:
        return self.spans[0].probability

    def as_label(self, question: Question) -> Example:
        """Label the question with this answer."""
        answers = (Answer(self.text, self.spans[0].start),) if self.text else ()
        return Example(question.id, question.question, question.context, answers)

    def abstaining_at(self, odds: float, top: int = TOP_SPANS) -> "Prediction":
        """Rank "no answer" among the spans. It comes first if it is `odds` times as likely as the best."""
        spans, none = [span for span in self.spans if span.text], Span("", 0, self.no_answer)
        if not spans or self.no_answer >= odds * spans[0].probability:
            ranked = [none, *spans]
        else:
            others = [*spans[1:], none] if self.no_answer else spans[1:]
            ranked = [spans[0], *sorted(others, key=lambda span: -span.probability)]
        return replace(self, spans=tuple(ranked[:top]))
