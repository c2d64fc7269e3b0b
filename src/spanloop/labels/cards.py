"""A question as the page shows it, and what comes back."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from spanloop.core.errors import InputError
from spanloop.core.example import Answer
from spanloop.core.label import Entry
from spanloop.core.prediction import Span
from spanloop.ledger import Transaction, asked
from spanloop.ledger.batches import TrainingDetails

# Below this, reading wrong suggestions is taken to cost more time than the right ones save.
LIKELY = 0.2
MAX_SUGGESTIONS = 3

Id = Annotated[int, Field(ge=1, lt=2**31)]
Token = Annotated[str, Field(pattern=r"^[0-9A-Za-z-]{1,64}$")]


@dataclass(frozen=True)
class Card:
    id: int
    key: str  # Of its text. Another campaign, served on this address later, has the same ids.
    name: str
    question: str
    context: str
    batch_id: int
    batch_size: int
    chosen: str  # Why it is asked: "test", "probe", or the strategy's name.
    rank: int | None  # By the strategy's score; equal scores share it. None: nothing scored it.
    suggestions: tuple[Span, ...]
    document: str | None
    best_place: Span | None  # Where a long passage opens. It may be too unlikely to be suggested.


class Submission(BaseModel):
    token: Token  # The page makes one for each submission, so that a repeat adds nothing.
    question: Id
    key: str
    kind: Literal["answer", "skip", "flag"] = "answer"
    span: tuple[int, int] | None = None  # In code points. An answer without one is "no answer".
    seconds: float = Field(ge=0, le=86_400)
    suggested: bool = False


def card(db: Transaction, question_id: int) -> Card:
    found = asked.question(db, question_id)
    if found is None or not found.question:  # An erased one has no text.
        raise InputError("This question is not in the campaign, or no longer.")
    details = found.details
    spans = found.suggestions if details.role == "train" and not found.held else []
    return Card(
        question_id,
        str(found.key),
        found.name,
        found.question,
        found.context,
        found.batch_id,
        found.batch_size,
        details.strategy if isinstance(details, TrainingDetails) else details.role,
        found.rank,
        tuple(span for span in spans if span.probability >= LIKELY)[:MAX_SUGGESTIONS],
        found.document,
        next((span for span in spans if span.text), None),
    )


def entry(db: Transaction, annotator: str, source: Literal["page", "review"], said: Submission) -> Entry:
    """Check what someone said of a card."""
    shown = card(db, said.question)
    if shown.key != said.key:
        raise InputError("This question belongs to another campaign than the one now served.")
    answers = []
    if said.span and said.kind == "answer":
        start, end = said.span
        if not 0 <= start < end <= len(shown.context) or shown.context[start:end].isspace():
            raise InputError("The answer is not a span of the passage.")
        answers = [Answer(shown.context[start:end], start)]
    offered = [[Answer(span.text, span.start)] if span.text else [] for span in shown.suggestions]
    return Entry(
        said.question,
        annotator,
        source,
        kind=said.kind,
        answers=tuple(answers),
        seconds=said.seconds,
        suggested=said.suggested and said.kind == "answer" and answers in offered,
        token=said.token,
    )
