"""A question as the page shows it, and what comes back."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlalchemy import bindparam, func, select

from spanloop.errors import InputError
from spanloop.example import Answer
from spanloop.ledger import Transaction, labels
from spanloop.ledger.schema import asks, batches, contexts, questions
from spanloop.reader.prediction import Span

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


class Submission(BaseModel):
    token: Token  # The page makes one for each submission, so that a repeat adds nothing.
    question: Id
    key: str
    kind: Literal["answer", "skip", "flag"] = "answer"
    span: tuple[int, int] | None = None  # In code points. An answer without one is "no answer".
    seconds: float = Field(ge=0, le=86_400)
    suggested: bool = False


_peer = asks.alias()
_size = select(func.count()).where(_peer.c.batch_id == asks.c.batch_id)
_CARD = (
    select(
        *(questions.c.key, questions.c.name, questions.c.text, questions.c.held),
        *(asks.c.batch_id, asks.c.score, asks.c.suggestions, batches.c.role, batches.c.details),
        contexts.c.text.label("context"),
        _size.scalar_subquery().label("size"),
        _size.where(_peer.c.score > asks.c.score).scalar_subquery().label("better"),
    )
    .select_from(asks.join(batches).join(questions).join(contexts))
    .where(asks.c.question_id == bindparam("id"), batches.c.campaign == bindparam("campaign"))
)


def card(db: Transaction, question_id: int) -> Card:
    row = db.execute(_CARD, {"id": question_id, "campaign": db.campaign}).first()
    if row is None:
        raise InputError("This question is not in the campaign, or no longer.")
    trains = row.role == "train"
    spans = [Span(*span) for span in row.suggestions] if trains and not row.held else []
    return Card(
        question_id,
        str(row.key),
        row.name,
        row.text,
        row.context,
        row.batch_id,
        row.size,
        row.details.get("strategy", "random") if trains else row.role,
        None if row.score is None else row.better + 1,
        tuple(span for span in spans if span.probability >= LIKELY)[:MAX_SUGGESTIONS],
    )


def record(db: Transaction, annotator: str, source: Literal["page", "review"], said: Submission) -> Card:
    """Append what someone said of a card, and return the card."""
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
    labels.add(
        db,
        said.question,
        annotator,
        source,
        kind=said.kind,
        answers=answers,
        seconds=said.seconds,
        suggested=said.suggested and said.kind == "answer" and answers in offered,
        token=said.token,
    )
    return shown
