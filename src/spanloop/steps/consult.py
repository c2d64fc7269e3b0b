"""Put questions to the assistant: within its budget, several at a time, and none twice."""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing

from spanloop.assistants.interface import Assistant, NoReply, Said
from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.assistant import AssistantState
from spanloop.campaign.state import State
from spanloop.core.example import Question, question_key
from spanloop.core.label import labelled
from spanloop.core.reporting import Progress, progress_bar, warn
from spanloop.ledger import Ledger, facts, machine_answers, pool
from spanloop.ledger.facts import Facts
from spanloop.ledger.machine_answers import MachineAnswer

OUTAGE_AFTER = 3  # Calls that fail one after another. Fewer may be the fault of their questions.


def consult(
    campaign: OpenCampaign, questions: Mapping[Question, int | None], description: str
) -> dict[int, MachineAnswer]:
    """Have the assistant answer those of the questions that it has not. Returns all its answers, by key.

    A question that is asked for training comes with its id in the pool. After an outage, nothing more is
    asked in this run.
    """
    state = campaign.state()
    assert state.assistant
    new = {key: q for q in questions if (key := question_key(q)) not in state.assistant.answers}
    if not new or state.facts.assistant_fault:
        return state.assistant.answers
    name = state.assistant.settings.identity
    try:
        with progress_bar(description) as progress, closing(_open(campaign, state)) as assistant:
            calls = _Calls(campaign.ledger, assistant, state.assistant)
            if calls.ask({question: questions[question] for question in new.values()}, progress):
                with campaign.ledger.write() as db:
                    facts.update(db, Facts(assistant_limit=state.assistant.settings.max_cost))
    except NoReply as outage:
        fault = (
            f"The assistant {name} {outage}. The campaign goes on without it, and the next run tries again."
        )
        warn("The assistant has failed, and is asked nothing more in this run.")
        with campaign.ledger.write() as db:
            facts.update(db, Facts(assistant_fault=fault))
    with campaign.ledger.read() as db:
        return {one.key: one for one in machine_answers.all_answers(db) if one.assistant == name}


def _open(campaign: OpenCampaign, state: State) -> Assistant:
    config, settings = campaign.config, campaign.config.assistant
    assert settings
    if settings.url is None:
        from spanloop.assistants.reader import ReaderAssistant

        checkpoint = config.checkpoint(settings.model)
        if checkpoints.is_among(config, checkpoint, state.curve.refits):
            raise NoReply("has learned from this campaign's test labels, and would pass them on")
        return ReaderAssistant(checkpoint, config.model.device, settings.cost_per_question or 0)

    from spanloop.assistants.chat import ChatAssistant

    training = state.labels.training  # Never test data.
    with campaign.ledger.read() as db:
        examples = [labelled(question, training[i]) for i, question in pool.fetch(db, training).items()]
    return ChatAssistant(settings, config.labels.instructions, examples)


class _Calls:
    """Calls run in threads. The ledger is written from the caller's thread alone."""

    def __init__(self, ledger: Ledger, assistant: Assistant, so_far: AssistantState) -> None:
        self._ledger, self._assistant = ledger, assistant
        self._name, self._money = so_far.settings.identity, so_far.money_left
        self._has_served = any(answer.outcome != "lost" for answer in so_far.answers.values())
        self._running: dict[Future[list[Said]], dict[Question, MachineAnswer]] = {}
        self._unserved: list[MachineAnswer] = []  # Of the calls that have failed since the last reply.
        self._failures: list[NoReply] = []
        self._has_replied = False

    def ask(self, questions: Mapping[Question, int | None], progress: Progress) -> int:
        """Ask for as long as the money lasts, and count the questions left. Raises NoReply at an outage."""
        waiting = deque(questions.items())
        threads = ThreadPoolExecutor(self._assistant.concurrency)
        try:
            while True:
                while self._may_send() and (group := self._reserve(waiting)):
                    self._running[threads.submit(self._assistant.answer, list(group))] = group
                if not self._running:
                    break
                for call in wait(self._running, return_when=FIRST_COMPLETED).done:
                    self._settle(call, self._running.pop(call))
                progress(len(questions) - len(waiting) - len(self._running), len(questions))
        finally:
            threads.shutdown(wait=False)  # Ctrl-C must not wait for a server.
        if self._failures and (len(self._failures) >= OUTAGE_AFTER or not self._has_replied):
            raise self._failures[-1]
        self._give_up_unserved()
        return len(waiting)

    def _may_send(self) -> bool:
        # Until it has replied, one call at a time: a server that hangs must not cost many questions.
        most = self._assistant.concurrency if self._has_replied and not self._failures else 1
        return len(self._running) < most and len(self._failures) < OUTAGE_AFTER

    def _reserve(self, waiting: deque[tuple[Question, int | None]]) -> dict[Question, MachineAnswer]:
        """Take the next questions that the money pays for. They count as lost until their reply comes."""
        group: dict[Question, MachineAnswer] = {}
        while waiting and len(group) < self._assistant.group_size:
            question, question_id = waiting[0]
            if (cost := self._assistant.most_cost(question)) > self._money + 1e-9:
                break
            waiting.popleft()
            self._money -= cost
            group[question] = MachineAnswer(
                self._name, question_key(question), question_id, "lost", cost, time.time()
            )
        if group and self._assistant.is_remote:
            self._save(list(group.values()))
        return group

    def _settle(self, call: Future[list[Said]], group: dict[Question, MachineAnswer]) -> None:
        reserved = list(group.values())
        self._money += sum(row.cost for row in reserved)
        try:
            rows = [_answered(q, group[q], said) for q, said in zip(group, call.result(), strict=True)]
        except NoReply as failure:
            self._failures.append(failure)
            # A server that has served before and refuses a question would refuse it in every run.
            if failure.cost is None and not (failure.is_refusal and (self._has_served or self._has_replied)):
                self._unserved += reserved
                with self._ledger.write() as db:
                    machine_answers.remove(db, reserved)
                return
            rows = [row._replace(cost=failure.cost or 0) for row in reserved]
        else:
            self._has_replied = True
            self._give_up_unserved()
        self._money -= sum(row.cost for row in rows)
        self._save(rows)

    def _give_up_unserved(self) -> None:
        """Stop asking the questions that failed while others were answered."""
        self._save([row._replace(cost=0) for row in self._unserved])
        self._unserved, self._failures = [], []

    def _save(self, rows: Sequence[MachineAnswer]) -> None:
        if rows:
            with self._ledger.write() as db:
                machine_answers.save(db, rows)


def _answered(question: Question, reserved: MachineAnswer, said: Said) -> MachineAnswer:
    paid = reserved._replace(cost=said.cost)
    return (
        paid._replace(outcome="dropped") if said.answer is None else paid.with_answer(question, said.answer)
    )
