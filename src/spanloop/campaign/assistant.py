"""The part of the state that says what the assistant has answered, and how it compares with the champion."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from spanloop.campaign.curve import CurveState
from spanloop.config import AssistantSection
from spanloop.config.teachers import ASSUMED_CALL_COST
from spanloop.core.example import TEST, Example, digest, question_key
from spanloop.core.phrases import counted, money
from spanloop.ledger import Transaction, pool
from spanloop.ledger.facts import Audition, Facts
from spanloop.ledger.machine_answers import MachineAnswer
from spanloop.ledger.pool import QuestionRef


@dataclass(frozen=True)
class AssistantState:
    settings: AssistantSection
    answers: dict[int, MachineAnswer]  # Of this assistant, by the question's key.
    spent: float  # By all assistants that the campaign has had.
    machine_labels: list[QuestionRef]  # The questions that it has answered for training, and no person has.
    facts: Facts

    @property
    def audition(self) -> Audition | None:
        last = self.facts.audition
        return last if last and last.assistant == self.settings.identity else None

    @property
    def is_better(self) -> bool:
        return self.audition is not None and self.audition.is_better

    @property
    def money_left(self) -> float:
        return math.inf if self.settings.max_cost is None else self.settings.max_cost - self.spent

    @cached_property
    def questions_left(self) -> int:
        """How many more of the pool's questions it may answer for training."""
        asked = sum(answer.question_id is not None for answer in self.answers.values())
        return max(self.settings.questions - asked, 0)

    @property
    def rest_key(self) -> str:
        """A digest of all that could let it answer more of the pool, after it has answered what it could."""
        return digest(self.settings, self.facts.files, self.facts.rest is None)

    def audition_key(self, curve: CurveState) -> str:
        champion = curve.champion_point
        return digest(self.settings, curve.sets[TEST].version, champion and (champion.round.id, champion.f1))


@dataclass(frozen=True)
class AssistantStatus:
    model: str
    better: bool  # Than the champion, so its answers are suggested and offered for training.
    f1: float | None  # None until it has been auditioned.
    champion_f1: float | None  # On the same questions.
    test_questions: int
    questions: int  # All that it was asked.
    dropped: int  # Its quote was not in the passage.
    lost: int  # No reply came.
    machine_labels: int
    cost: float | None  # None: it is not priced.
    cost_per_question: float | None
    sentence: str


def read_assistant(
    db: Transaction, settings: AssistantSection, every_answer: list[MachineAnswer], facts: Facts
) -> AssistantState:
    answers = {one.key: one for one in every_answer if one.assistant == settings.identity}
    free = still_unlabelled(db, answers.values())
    spent = math.fsum(one.cost for one in every_answer)
    return AssistantState(settings, answers, spent, free[: settings.questions], facts)


def still_unlabelled(db: Transaction, answers: Iterable[MachineAnswer]) -> list[QuestionRef]:
    """Find the questions that were answered for training, and have not been asked of people or held out."""
    usable = [
        QuestionRef(one.question_id, one.key)
        for one in answers
        if one.question_id is not None and one.outcome == "answered"
    ]
    return [ref for ref, place in pool.whereabouts(db, usable).items() if place == "free"]


def machine_examples(
    db: Transaction, answers: dict[int, MachineAnswer], refs: Sequence[QuestionRef]
) -> dict[int, Example]:
    """Label those of these questions that are still as they were with an assistant's answers, by id."""
    keys = dict(refs)
    return {
        i: example
        for i, question in pool.fetch(db, keys).items()
        if question_key(question) == keys[i] and (example := answers[keys[i]].example(question))
    }


def assistant_status(assistant: AssistantState, currency: str) -> AssistantStatus:
    audition, answers = assistant.audition, list(assistant.answers.values())
    paid = [one.cost for one in answers if one.cost]
    cost = round(math.fsum(paid), 6) if paid else None
    each = fmean(paid) if paid else assistant.settings.cost_per_question
    return AssistantStatus(
        model=assistant.settings.identity,
        better=assistant.is_better,
        f1=audition.f1 if audition else None,
        champion_f1=audition.champion_f1 if audition else None,
        test_questions=audition.questions if audition else 0,
        questions=len(answers),
        dropped=sum(one.outcome == "dropped" for one in answers),
        lost=sum(one.outcome == "lost" for one in answers),
        machine_labels=len(assistant.machine_labels),
        cost=cost,
        cost_per_question=each,
        sentence=" ".join(
            filter(None, [comparison(assistant), _use(assistant, cost, each, currency), _limit(assistant)])
        ),
    )


def comparison(assistant: AssistantState) -> str:
    """Say how the assistant did on the test set, and what follows."""
    audition, name = assistant.audition, f"The assistant {assistant.settings.identity}"
    if audition is None:
        return f"{name} has not been tried on the test set yet."
    if audition.f1 is None:
        return f"{name} has answered {counted(audition.questions, 'test question')}, too few to judge it by."
    sentence = f"{name} scores {audition.f1:.1f} F1 on {counted(audition.questions, 'test question')}"
    if audition.champion_f1 is not None:
        lead = f"{audition.f1 - audition.champion_f1:+z.1f} ± {1.96 * audition.error:.1f}"
        sentence += f", and the champion {audition.champion_f1:.1f} ({lead})"
    if audition.is_better:
        return f"{sentence}. Its answers are suggested, and trained on where they help."
    return f"{sentence}. It is not shown to be better, so it is asked nothing more."


def _use(assistant: AssistantState, cost: float | None, each: float | None, currency: str) -> str | None:
    answers = list(assistant.answers.values())
    if not answers:
        return None
    sentence = f"It was asked {counted(len(answers), 'question')}"
    if cost is None:
        sentence += ", which had no price."
    else:
        sentence += f", for {money(cost, currency)} ({each:.2g} {currency} a question)."
    if assistant.settings.assumes_price:
        sentence += f" That assumes {ASSUMED_CALL_COST} a call, since the campaign file gives no price."
    if dropped := sum(one.outcome == "dropped" for one in answers):
        sentence += (
            f" Replies that were cut off or quoted nothing of their passage were dropped: {dropped:,}."
        )
    if lost := sum(one.outcome == "lost" for one in answers):
        sentence += f" Questions that got no reply are not sent again: {lost:,}."
    return sentence


def _limit(assistant: AssistantState) -> str | None:
    limit = assistant.settings.max_cost
    is_reached = limit is not None and assistant.facts.assistant_limit == limit
    return "It has reached assistant.max_cost, which does not cover another question." if is_reached else None
