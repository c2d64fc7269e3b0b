"""A campaign's real loop, ledger and rules, without Prefect and with a model that takes no time to train."""

import json
import logging
from contextlib import contextmanager
from functools import cache
from itertools import count
from types import SimpleNamespace

from prefect import Task

from spanloop.core.example import digest, short_hash
from spanloop.core.prediction import Prediction, Span
from spanloop.core.spec import TrainingLog
from spanloop.flows import campaign as flow
from spanloop.learner import assisted
from spanloop.learner.fit import Fitted
from spanloop.ledger import Ledger, database
from spanloop.reader.cache import StartingModel

MOST_COMMITS = 1000  # Of one action. More mean that it goes round in circles.


class Crash(BaseException):
    """The process dies."""


class StandInReader:
    """Its weights are a serial number and what it was trained on. No two trainings give the same ones."""

    model = SimpleNamespace(config=SimpleNamespace(hidden_size=32))
    windower = SimpleNamespace(max_length=384)

    def __init__(self, serial=0, learned=(), answers_questions=True):
        self.serial, self.learned, self.answers_questions = serial, list(learned), answers_questions

    @classmethod
    def load(cls, folder, device=None):
        return cls(*json.loads((folder / "weights.json").read_text()))

    def save(self, folder):
        folder.mkdir()
        (folder / "weights.json").write_text(json.dumps([self.serial, self.learned]))

    def answer(self, question):
        """The word after the question's last, or now and then the passage's first."""
        passage, cue = question.context.split(), question.question.split()[-1].strip("?")
        knows = short_hash(self.serial, question.question, question.context) % 3 and cue in passage[:-1]
        text = passage[passage.index(cue) + 1] if knows else passage[0]
        return Prediction((Span(text, question.context.index(text), 0.5),), 1.0, len(passage))

    def check_max_length(self, max_length):
        pass

    def close(self):
        pass


class StandIns:
    def __init__(self, monkeypatch):
        self.on_training = lambda examples: None
        self.commits, self.crash_at = 0, None
        self.serials = count(1)
        patch = monkeypatch.setattr
        patch("spanloop.learner.fit.fit", self._fit)
        patch(assisted, "fit_assisted", self._fit_assisted)
        patch("spanloop.reader.cache._load_start", self._start)
        patch("spanloop.reader.model.Reader.load", StandInReader.load)
        patch("spanloop.steps.models.answer", lambda reader, asked, *_, **__: list(map(reader.answer, asked)))
        patch("spanloop.campaign.decision.verdict", lambda *_: None)  # Forecasts are slow, and tested apart.
        for name, task in vars(flow).items():
            if isinstance(task, Task):
                patch(flow, name, task.fn.__wrapped__)
        patch("spanloop.tasks.campaign.get_run_logger", logging.getLogger)
        patch("spanloop.flows.launch._run_flow", lambda campaign, rounds: flow.advance(campaign, rounds))
        patch(database, "_engine", cache(database._engine))  # It keeps its compiled statements.
        patch(Ledger, "write", self._counted(Ledger.write))

    def _start(self, checkpoint, revision, head_seed):
        reader = StandInReader(answers_questions=checkpoint == "answering")
        return StartingModel(checkpoint, digest(checkpoint), head_seed, reader)

    def _fit(self, spec, examples, parent=None, **unused):
        self.on_training(examples)
        learned = [*(parent.learned if parent else ()), *([e.question, e.context] for e in examples)]
        return Fitted(StandInReader(next(self.serials), learned), TrainingLog("none"))

    def _fit_assisted(self, spec, examples, machine_labels, **unused):
        return Fitted(
            self._fit(spec, [*machine_labels, *examples]).reader, TrainingLog("none", assisted=True)
        )

    def _counted(self, write):
        @contextmanager
        def counted(ledger):
            with write(ledger) as db:
                yield db
                self.commits += 1
                assert self.commits < MOST_COMMITS, "The action does not end."
                if self.commits == self.crash_at:
                    raise Crash

        return counted
