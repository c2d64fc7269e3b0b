"""Drive a campaign from Python. docs/python.md shows how."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spanloop.campaign import OpenCampaign, open_campaign
from spanloop.campaign.outputs import refuse_campaign_files
from spanloop.campaign.status import Status, status
from spanloop.campaign.student import StudentStatus, student_status
from spanloop.config import FILE_NAME, load_config
from spanloop.core.errors import InputError
from spanloop.core.example import Answer, Question
from spanloop.core.reporting import Reporter, reporting_to
from spanloop.core.source import Source
from spanloop.data import is_path

if TYPE_CHECKING:
    from spanloop.campaign.errors import ErrorAnalysis
    from spanloop.labels.submitting import Submitted
    from spanloop.serving.model import Model
    from spanloop.serving.packaged import PackageCard
    from spanloop.steps.audit import DoubtedLabel
    from spanloop.steps.extract import Extraction
    from spanloop.steps.feedback import Feedback


class Campaign:
    """A campaign, given by its file or by the folder that holds its `spanloop.yaml`.

    Every call reads the file and the ledger anew, and holds nothing open afterwards. Nothing is printed
    but by the `reporter`. A mistake in the settings, the data or the arguments raises InputError.

    Methods import what they need when they are called, so that `spanloop status` starts quickly.
    """

    def __init__(self, path: str | os.PathLike[str] = FILE_NAME, *, reporter: Reporter | None = None) -> None:
        place = _path(path)
        self.file = load_config(place / FILE_NAME if place.is_dir() else place).file
        self.reporter = _reporter(reporter)

    def __repr__(self) -> str:
        return f"Campaign({str(self.file)!r})"

    @classmethod
    def create(
        cls, folder: str | os.PathLike[str], pool: Any, *, reporter: Reporter | None = None, **settings: Any
    ) -> "Campaign":
        """Write a new campaign into a folder. `settings` are any keys of the campaign file.

        Wherever the file takes a path to data, a pandas frame, a `datasets` object or a list will do too.
        """
        from spanloop.steps.new_campaign import create_campaign

        with reporting_to(_reporter(reporter)):
            return cls(create_campaign(_path(folder), {"pool": pool, **settings}), reporter=reporter)

    def run(self, rounds: int | None = None) -> Status:
        """Advance until the campaign stops or waits for people, or by so many rounds.

        Inside a Prefect flow it runs as a subflow. Raises Busy if another run is at work.
        """
        from spanloop.flows.launch import launch

        with self._open(create=True) as campaign:
            launch(campaign, rounds)
            return status(campaign.state())

    def status(self, *, target_f1: float | None = None, budget: float | None = None) -> Status:
        """Say where it stands, and what a `target_f1` would cost or a further `budget` would buy."""
        with self._open() as campaign:
            try:
                state, fault = campaign.state(look_at_files=True), None
            except InputError as error:  # The ledger can be read where the data files are not.
                state, fault = campaign.state(), f"{str(error).rstrip('.')}. The next run needs it."
                if state.facts.files is None:
                    raise
            return status(state, target_f1, budget, fault)

    def pending(self, annotator: str | None = None) -> list[Question]:
        """List the questions that wait for people, without those that this `annotator` has answered."""
        from spanloop.labels.submitting import pending_questions

        with self._open() as campaign:
            return pending_questions(campaign, annotator)

    def submit(self, answers: Mapping[str, str | Answer | None], annotator: str) -> "Submitted":
        """Store a person's answers by question id. None says that the context has no answer.

        If any answer cannot be used, none is stored.
        """
        from spanloop.labels.submitting import submit_answers

        with self._open() as campaign:
            return submit_answers(campaign, answers, annotator)

    def champion(self) -> "Model":
        """Load the model to serve. If its files are missing, it is trained again from the ledger."""
        from spanloop.steps.answering import load_champion

        with self._open() as campaign:
            return load_champion(campaign, self.reporter)

    def extract(self, documents: Any, out: str | os.PathLike[str], questions: Any = None) -> "Extraction":
        """Have the champion answer every question on every document, and write one row a document.

        `documents` is a path or a table in memory. `questions` is a file, a list or a dict by name, and by
        default the campaign's.
        """
        from spanloop.steps.extract import extract, questions_to_ask

        config, out = load_config(self.file), _path(out)
        refuse_campaign_files(config, out)
        if is_path(documents):
            documents = Source((os.path.expanduser(documents),))
        if is_path(questions):
            questions = os.path.expanduser(questions)
        with reporting_to(self.reporter):
            asked = questions_to_ask(config) if questions is None else questions
            return extract(documents, asked, out, self.champion)

    def distil(
        self, student: str | os.PathLike[str] | None = None, teacher: str | os.PathLike[str] | None = None
    ) -> StudentStatus:
        """Train a small model on a teacher's answers to the pool. Raises Busy if a run is at work.

        Both are named as in the campaign file. The teacher is the champion by default.
        """
        from spanloop.flows.launch import launch_distil

        with self._open() as campaign:
            launch_distil(campaign, *(os.fspath(name) if name else None for name in (student, teacher)))
            trained = student_status(campaign.state())
        assert trained
        return trained

    def package(self, folder: str | os.PathLike[str], student: bool = False) -> "PackageCard":
        """Write the champion or its `student` for `load_model` and `spanloop serve`. Returns its card."""
        from spanloop.steps.package import package

        with self._open() as campaign:
            return package(campaign, _path(folder), student)

    def errors(self, by: str | None = None) -> "ErrorAnalysis":
        """Score the champion by slice of the test set, or `by` one column alone, and list its mistakes."""
        from spanloop.campaign.errors import analyse_errors

        with self._open() as campaign:
            return analyse_errors(campaign, campaign.started(), by)

    def audit(self) -> "list[DoubtedLabel]":
        """Rank the training labels, the most doubtful first. It takes as long as two rounds."""
        from spanloop.steps.audit import audit

        with self._open() as campaign:
            return audit(campaign)

    def feedback(self, data: Any, annotator: str | None = None) -> "Feedback":
        """Take in questions from production: corrections as labels, and the others into the pool.

        `annotator` is the author of the corrections whose rows name none. Raises Busy if a run is at work.
        """
        from spanloop.steps.feedback import take_feedback

        with self._open() as campaign:
            return take_feedback(campaign, data, annotator)

    @contextmanager
    def _open(self, create: bool = False) -> Iterator[OpenCampaign]:
        with reporting_to(self.reporter), open_campaign(self.file, create) as campaign:
            yield campaign


def _path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A campaign is given by a path, not by {type(path).__name__}.")
    return Path(path).expanduser()


def _reporter(reporter: Reporter | None) -> Reporter:
    if not isinstance(reporter, Reporter | None):
        raise InputError("The reporter must be a `spanloop.Reporter`, such as `spanloop.ConsoleReporter()`.")
    return reporter or Reporter()
