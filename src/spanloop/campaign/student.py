"""How the student compares with its teacher, and whether a new one is due."""

from dataclasses import dataclass
from typing import Any

from spanloop.campaign import checkpoints
from spanloop.campaign.champion import paired_error
from spanloop.campaign.curve import Point
from spanloop.campaign.state import State
from spanloop.campaign.thresholds import Promise, promise
from spanloop.config import Distil
from spanloop.core.example import TEST
from spanloop.core.phrases import counted
from spanloop.ledger import rounds

MOST_GAP = 1  # Points of F1 by which a student may trail without a word.
NO_STUDENT = "There is no student with a score on the current test set. Train one with `spanloop distil`."


@dataclass(frozen=True)
class StudentStatus:
    model: str  # The checkpoint that it started from.
    teacher: str  # Such as "round 3".
    path: str
    questions: int  # Of the pool, which the teacher answered for it.
    f1: float
    teacher_f1: float | None
    threshold: float | None
    no_answer_threshold: float | None
    sentence: str


def student_settings(settings: Distil, teacher: str | None = None, by_hand: bool = False) -> dict[str, Any]:
    """Collect what a student is asked to be. `teacher` is None for the champion."""
    return {"name": settings.model, "questions": settings.questions, "teacher": teacher, "by_hand": by_hand}


def student_is_current(state: State) -> bool:
    """Was the student taught while this champion was in use, and on the labels as they are now?"""
    student, champion = state.curve.student, state.curve.champion
    if student is None or student.round.of_round != (champion and champion.id):
        return False
    return student.round.basis == rounds.basis(state.labels.training_ids)


def student_is_due(state: State) -> bool:
    """Does `distil` in the campaign file call for a student? One made by hand stays while it is current."""
    settings, student = state.config.distil, state.curve.student
    if settings is None or state.curve.champion_point is None:
        return False
    if student is None or not student_is_current(state):
        return bool(state.pool.free or state.labels.training)
    return not student.round.settings["by_hand"] and student.round.settings != student_settings(settings)


def student_promise(state: State, student: Point) -> Promise:
    return promise(student.scores[TEST].tally, state.curve.precision)


def student_status(state: State) -> StudentStatus | None:
    student = state.curve.student
    if student is None:
        return None
    round_, thresholds = student.round, student_promise(state, student).thresholds
    assert round_.training
    teacher_name = round_.settings["teacher"] or f"round {round_.number}"
    # Another teacher's answers are not kept, so its score lasts only as long as the test labels do.
    same_labels = round_.fingerprints[TEST] == state.curve.sets[TEST].version
    teacher_f1, error = round_.training.teacher_f1 if same_labels else None, ""
    teacher = (
        None if round_.settings["teacher"] else state.curve.scores.get(round_.of_round or 0, {}).get(TEST)
    )
    if teacher:
        teacher_f1, error = teacher.f1, f" ± {1.96 * paired_error(student.scores[TEST], teacher):.1f}"

    sentence = f"The student {round_.spec.checkpoint} scores {student.f1:.1f} F1"
    if teacher_f1 is not None:
        sentence += (
            f", and its teacher, {teacher_name}, {teacher_f1:.1f} ({student.f1 - teacher_f1:+z.1f}{error})"
        )
    sentence += "."
    if teacher_f1 is not None and teacher_f1 - student.f1 > MOST_GAP:
        sentence += f" It trails by more than a point. {_what_might_help(state, student)}"
    if not student_is_current(state):
        sentence += " The champion or the labels have changed since, and `spanloop distil` trains a new one."
    return StudentStatus(
        model=round_.spec.checkpoint,
        teacher=teacher_name,
        path=str(checkpoints.folder(state.config, round_)),
        questions=len(round_.machine_labels),
        f1=student.f1,
        teacher_f1=teacher_f1,
        threshold=thresholds.span,
        no_answer_threshold=thresholds.no_answer,
        sentence=sentence,
    )


def _what_might_help(state: State, student: Point) -> str:
    taught = len(student.round.machine_labels)
    more = "raise distil.questions" if state.pool.free > taught else "add unlabelled questions to the pool"
    return (
        f"It learned from {counted(taught, 'question')} of the pool. It may help to {more}, or to name a "
        "larger student with `spanloop distil --to MODEL`."
    )
