"""Audition the assistant, and where it beats the champion, get its suggestions and machine labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spanloop.assistants.interface import NO_ANSWER
from spanloop.campaign import OpenCampaign
from spanloop.campaign.assistant import comparison
from spanloop.campaign.next_step import audition_is_due, machine_labels_are_due
from spanloop.campaign.pool import admitted
from spanloop.campaign.state import State
from spanloop.core.evaluation import question_scores
from spanloop.core.example import TEST, Example, Question, question_key
from spanloop.core.metrics import resampled_means
from spanloop.core.phrases import counted
from spanloop.core.prediction import Span
from spanloop.core.reporting import say
from spanloop.learner.split import draw_questions
from spanloop.ledger import facts, pool, rounds
from spanloop.ledger.facts import Audition, Facts
from spanloop.ledger.machine_answers import MachineAnswer
from spanloop.steps.consult import consult

FEWEST, MOST = 10, 200  # The test questions of an audition.
USEFUL_F1 = 40  # What it must score where there is no champion to compare it with.


def audition(campaign: OpenCampaign) -> None:
    """Score the assistant on the test set, beside the champion. It answers each question only once."""
    state = campaign.state()
    if state.assistant is None or not audition_is_due(state):
        return
    with campaign.ledger.read() as db:
        examples = sorted(state.curve.sets[TEST].examples(db), key=question_key)[:MOST]
    answers = consult(campaign, {e.without_answers(): None for e in examples}, "Auditioning the assistant")
    replied = [e for e in examples if (one := answers.get(question_key(e))) and one.outcome != "lost"]
    result = Audition(
        assistant=state.assistant.settings.identity,
        key=state.assistant.audition_key(state.curve),
        finished=all(question_key(e) in answers for e in examples)
        or not campaign.state().facts.assistant_fault,
        questions=len(replied),
    )
    if len(replied) >= FEWEST:
        result = _judged(campaign, state, result, replied, answers)
    with campaign.ledger.write() as db:
        facts.update(db, Facts(audition=result))
    before = state.assistant.audition
    if result.f1 is not None and (
        before is None or before.f1 is None or before.is_better != result.is_better
    ):
        say(comparison(replace(state.assistant, facts=Facts(audition=result))))


def _judged(
    campaign: OpenCampaign,
    state: State,
    result: Audition,
    examples: list[Example],
    answers: dict[int, MachineAnswer],
) -> Audition:
    """Add the scores. It is better if it leads by a standard error, and beats never answering."""
    language, champion = campaign.config.language, state.curve.champion_point
    said = [answers[question_key(e)].example(e.without_answers()) for e in examples]
    texts = ["".join(one.gold_texts) if one else None for one in said]
    scores = question_scores(examples, texts, language)[:, 1]
    f1 = float(scores.mean())
    answers_any = f1 > 100 * np.mean([not example.gold_texts for example in examples])
    if champion is None:
        return replace(result, f1=f1, is_better=bool(answers_any and f1 >= USEFUL_F1))
    with campaign.ledger.read() as db:
        predictions = rounds.predictions(db, champion.round.id, state.curve.sets[TEST].identity)
    of_champion = question_scores(
        examples, [predictions[str(question_key(e))][0] for e in examples], language
    )
    champion_f1 = float(of_champion[:, 1].mean())
    error = float(resampled_means(scores - of_champion[:, 1], [e.context for e in examples]).std())
    is_better = bool(answers_any and f1 - champion_f1 > error + 1e-9)
    return replace(result, f1=f1, champion_f1=champion_f1, error=error, is_better=is_better)


def ask_assistant(campaign: OpenCampaign) -> None:
    """Have the assistant answer a random part of the pool, if it is better than the champion."""
    state = campaign.state()
    assistant = state.assistant
    if assistant is None or not machine_labels_are_due(state):
        return
    with campaign.ledger.read() as db:
        drawn = draw_questions(
            admitted(db, campaign.config, state.facts), assistant.questions_left + len(assistant.answers)
        )
        new = {q: i for i, q in pool.fetch(db, drawn).items() if question_key(q) not in assistant.answers}
    chosen = dict(list(new.items())[: assistant.questions_left])
    answers = consult(campaign, chosen, "The assistant answers questions of the pool")
    with campaign.ledger.write() as db:
        if not facts.read(db).assistant_fault:
            facts.update(db, Facts(assistant_rest=assistant.rest_key))
    if asked := len(answers) - len(assistant.answers):
        say(f"The assistant was asked {counted(asked, 'question')} of the pool, for training.")


def suggestions(campaign: OpenCampaign, state: State, questions: Sequence[Question]) -> dict[Question, Span]:
    """Get the assistant's answers to a batch, if it is better than the champion."""
    last = state.assistant.audition if state.assistant else None
    if last is None or last.f1 is None or not last.is_better:
        return {}
    answers = consult(campaign, dict.fromkeys(questions), "The assistant suggests answers")
    offered = {}
    for question in questions:
        if (said := answers.get(question_key(question))) and (example := said.example(question)):
            answer = example.answers[0] if example.answers else NO_ANSWER
            # A chat model gives no probability, so its score on the test set stands for one.
            offered[question] = Span(answer.text, answer.start, last.f1 / 100)
    return offered
