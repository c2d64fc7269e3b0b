"""Train a small student on a teacher's answers to the pool."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.curve import file_questions
from spanloop.campaign.pool import admitted
from spanloop.campaign.state import State
from spanloop.campaign.student import student_is_current, student_settings, student_status
from spanloop.config import Distil
from spanloop.config.teachers import MULTILINGUAL_STUDENT, STUDENT
from spanloop.core.errors import InputError
from spanloop.core.evaluation import question_scores
from spanloop.core.example import TEST, question_key
from spanloop.core.label import labelled
from spanloop.core.reporting import progress_bar, say
from spanloop.learner.split import draw_questions
from spanloop.ledger import pool, rounds
from spanloop.ledger.pool import QuestionRef
from spanloop.steps import models
from spanloop.steps.answering import served_round
from spanloop.steps.held_out import hold_test_data
from spanloop.steps.promote import delete_spare_models

if TYPE_CHECKING:
    from spanloop.reader.model import Reader

MULTILINGUAL_VOCABULARY = 100_000  # Tokens. English models have about 30,000 to 50,000.


def distil(
    campaign: OpenCampaign, student: str | None = None, teacher: str | None = None, by_hand: bool = False
) -> None:
    """Train and score a student, unless that very one is there. The teacher is the champion by default."""
    hold_test_data(campaign)
    state, wanted = campaign.state(), campaign.config.distil or Distil()
    settings = student_settings(
        wanted.model_copy(update={"model": student or wanted.model}), teacher, by_hand
    )
    if not _is_trained(state, settings):
        check_can_distil(state, teacher)
        _train(campaign, state, settings)
        delete_spare_models(campaign)
    if status := student_status(campaign.state()):
        say(status.sentence)


def check_can_distil(state: State, teacher: str | None) -> None:
    """Raise InputError if there is no teacher, nothing to teach, or no test set to score a student on."""
    if teacher is None:
        served_round(state.curve)
    if TEST not in state.curve.sets:
        raise InputError("A student is scored on the test set, which has no labels yet. Call `spanloop run`.")
    if not (state.pool.free or state.labels.training):
        raise InputError("The pool has no questions outside the test set for a student to learn from.")
    if teacher and checkpoints.is_among(state.config, state.config.checkpoint(teacher), state.curve.refits):
        raise InputError(
            "That model has learned from the test labels, and would pass them on. Leave out --from, and its "
            "twin without them teaches."
        )


def _is_trained(state: State, settings: dict[str, Any]) -> bool:
    student = state.curve.student
    if student is None or not student_is_current(state) or settings["teacher"]:  # Its files may have changed.
        return False
    is_same = student.round.settings | {"by_hand": settings["by_hand"]} == settings
    has_all = len(student.round.machine_labels) >= min(
        settings["questions"], state.pool.free - state.pool.arrived
    )
    return is_same and has_all and checkpoints.is_whole(checkpoints.folder(state.config, student.round))


def _train(campaign: OpenCampaign, state: State, settings: dict[str, Any]) -> None:
    from spanloop.learner.student import fit_student, lessons, student_spec

    config, curve, began = campaign.config, state.curve, time.monotonic()
    training = state.labels.training
    with campaign.ledger.read() as db:
        questions = pool.fetch(db, draw_questions(admitted(db, config, state.facts), settings["questions"]))
        examples = [labelled(question, training[i]) for i, question in pool.fetch(db, training).items()]

    with _teacher(campaign, state, settings["teacher"]) as teacher:
        name = settings["name"] or _suited_student(teacher, config.language)
        # Loaded before the teacher's long work, since the name may be wrong.
        spec = student_spec(campaign.readers.start(config.checkpoint(name), None, config.seed), config.seed)
        with progress_bar("The teacher answers questions of the pool") as progress:
            taught = lessons(teacher, list(questions.values()), examples, config.seed, progress)
        teacher_f1 = _test_f1(campaign, state, teacher) if settings["teacher"] else None
    with progress_bar("The student: training") as progress:
        fitted = fit_student(
            spec, taught, device=config.model.device, cache=campaign.readers, progress=progress
        )

    assert curve.key
    with campaign.ledger.write() as db:
        student_id = rounds.open_round(
            db,
            state.labels.training_ids,
            curve=curve.key,
            number=curve.champion.number if curve.champion else 0,
            labels=len(training),
            spec=replace(spec, checkpoint=name),
            settings=settings,
            fingerprints={name: one.version for name, one in curve.sets.items()} | file_questions(curve.sets),
            role="student",
            of_round=curve.champion.id if curve.champion else None,
            machine_labels=[QuestionRef(i, question_key(question)) for i, question in questions.items()],
        )
        student = next(one for one in rounds.all_rounds(db) if one.id == student_id)
    checkpoints.write(checkpoints.folder(config, student), fitted.reader.save)
    campaign.readers.keep(checkpoints.folder(config, student), fitted.reader)
    models.answer_sets(campaign, student, list(curve.sets.values()))
    with campaign.ledger.write() as db:  # Only now does it take the last student's place.
        rounds.save_training(db, student_id, replace(fitted.log, teacher_f1=teacher_f1))
        rounds.add_seconds(db, student_id, time.monotonic() - began)


def _teacher(campaign: OpenCampaign, state: State, name: str | None) -> "Reader":
    """Load the teacher. The champion's refit never teaches, since it has learned from test passages."""
    from spanloop.reader.model import Reader

    if name is None:
        assert state.curve.champion
        return models.take_reader(campaign, state.curve.champion)
    teacher = Reader.load(campaign.config.checkpoint(name), campaign.config.model.device)
    if not teacher.answers_questions:
        raise InputError(f"The model {name} is not trained to answer questions, so it cannot teach.")
    return teacher


def _suited_student(teacher: "Reader", language: str | None) -> str:
    if language is None:
        return MULTILINGUAL_STUDENT if len(teacher.tokenizer) > MULTILINGUAL_VOCABULARY else STUDENT
    return STUDENT if language == "en" else MULTILINGUAL_STUDENT


def _test_f1(campaign: OpenCampaign, state: State, teacher: "Reader") -> float:
    with campaign.ledger.read() as db:
        examples = state.curve.sets[TEST].examples(db)
    answers = models.answer(teacher, [e.without_answers() for e in examples], "The teacher: evaluating")
    return float(
        question_scores(examples, [one.text for one in answers], campaign.config.language)[:, 1].mean()
    )
