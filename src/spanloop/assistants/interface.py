"""What a campaign needs of an assistant."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from spanloop.core.example import Answer, Question

NO_ANSWER = Answer("", 0)


@dataclass(frozen=True)
class Said:
    answer: Answer | None  # None: what it said is not in the passage.
    cost: float


class NoReply(Exception):
    """Its text goes on from "The assistant ...". It never quotes a reply, which may hold a passage."""

    def __init__(self, reason: str, cost: float | None = None, is_refusal: bool = False) -> None:
        super().__init__(reason)
        self.cost = cost  # What may have been charged. None: no call was served, so it is safe to ask again.
        self.is_refusal = is_refusal  # The server has found fault with the request.


class Assistant(Protocol):
    group_size: int  # The questions that one call of `answer` takes.
    concurrency: int  # The calls that may run at a time, each in a thread.
    is_remote: bool  # A question that was sent may be charged, whether or not its reply arrives.

    def most_cost(self, question: Question) -> float:
        """Say what a question can cost at most."""

    def answer(self, questions: Sequence[Question]) -> list[Said]:
        """Answer the questions, or raise NoReply."""

    def close(self) -> None:
        """Give up its memory or its connections."""
