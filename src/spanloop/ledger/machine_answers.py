"""What an assistant said, apart from people's labels."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select

from spanloop.core.example import Answer, Example, Question
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import machine_answers

# "dropped": its quote is not in the passage. "lost": it may have been paid for, but no reply was stored.
ReplyOutcome = Literal["answered", "dropped", "lost"]


class MachineAnswer(NamedTuple):
    assistant: str
    key: int
    question_id: int | None  # None: it was asked for the audition, or for a suggestion.
    outcome: ReplyOutcome
    cost: float
    at: float
    answer_start: int = 0  # White space is not counted, so that both hold in a passage that is spaced anew.
    answer_end: int = 0  # The same as its start for "no answer".

    def with_answer(self, question: Question, answer: Answer) -> "MachineAnswer":
        start, end = (len("".join(question.context[:edge].split())) for edge in (answer.start, answer.end))
        return self._replace(outcome="answered", answer_start=start, answer_end=end)

    def example(self, question: Question) -> Example | None:
        """Label the question with this answer. None: it was dropped or lost."""
        if self.outcome != "answered":
            return None
        context = question.context
        places = [i for i, letter in enumerate(context) if not letter.isspace()][
            self.answer_start : self.answer_end
        ]
        answers = (Answer(context[places[0] : places[-1] + 1], places[0]),) if places else ()
        return Example(question.id, question.question, context, answers)


def all_answers(db: Transaction) -> list[MachineAnswer]:
    """Read those of all assistants, in the order of their questions' keys."""
    query = select(*(machine_answers.c[name] for name in MachineAnswer._fields)).where(_ours(db))
    return [MachineAnswer(*row) for row in db.execute(query.order_by(machine_answers.c.key))]


def save(db: Transaction, answers: Sequence[MachineAnswer]) -> None:
    """Store answers of one assistant, in place of what was stored for their questions."""
    remove(db, answers)
    if answers:
        db.execute(insert(machine_answers).values(campaign=db.campaign), [one._asdict() for one in answers])


def remove(db: Transaction, answers: Sequence[MachineAnswer]) -> None:
    if answers:
        of_assistant = machine_answers.c.assistant == answers[0].assistant
        keys = machine_answers.c.key.in_([one.key for one in answers])
        db.execute(delete(machine_answers).where(_ours(db), of_assistant, keys))


def _ours(db: Transaction) -> ColumnElement[bool]:
    return machine_answers.c.campaign == db.campaign
