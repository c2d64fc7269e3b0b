"""Rounds, and their evaluations."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from sqlalchemy import delete, insert, select, update

from spanloop.core.example import digest
from spanloop.core.spec import Spec, TrainingLog
from spanloop.ledger.database import Transaction
from spanloop.ledger.pool import QuestionRef
from spanloop.ledger.schema import evaluations, rounds

# A question's key, as text -> the answer and its confidence.
Predictions = dict[str, tuple[str, float]]
# By "span" and "no_answer": a bin of confidence, its answers, and how many of those are exactly right.
Tally = dict[str, list[tuple[int, int, int]]]
# A part is trained on some of a round's labels, for the forecast. A refit is trained on the test labels too.
# A student is a small model that is trained on a teacher's answers.
Role = Literal["round", "part", "refit", "student"]
# Stands for a set's identity, for the answers to the questions that chose a round's settings.
CHOICE = "choice"


@dataclass(frozen=True)
class Round:
    id: int
    curve: str
    number: int  # 0: the checkpoint as it came.
    settings: dict[str, Any]  # The campaign file's keys that bear on training, as the user set them.
    spec: Spec
    fingerprints: dict[str, str]  # Of the pool and of each set.
    labels: int  # Questions trained on.
    label_ids: list[int] = field(repr=False)  # The label rows trained on, in their order.
    basis: str  # A digest of those.
    parent_id: int | None  # The round that a warm start goes on from.
    opened_at: float
    training: TrainingLog | None  # None until it is trained.
    seconds: float  # Of compute.
    promotion: str | None  # Why it did or did not become the champion.
    role: Role = "round"
    of_round: int | None = (
        None  # The round that a part is taken from, a refit's twin, or a student's teacher.
    )
    # The questions of the pool for which it was given a model's answer.
    machine_labels: Sequence[QuestionRef] = field(default=(), repr=False)

    @property
    def learned_machine_labels(self) -> Sequence[QuestionRef]:
        """Those of them that are in its weights. A round leaves them out if they do not help."""
        return () if self.training and self.training.assisted is False else self.machine_labels


@dataclass(frozen=True)
class Score:
    summary: dict[str, float]  # f1, em, their intervals and more: see core.evaluation.summarise.
    resamples: list[float]  # F1 under resampled contexts. All rounds see the same draws, so they pair up.
    tally: Tally = field(default_factory=dict)

    @property
    def f1(self) -> float:
        return self.summary["f1"]

    @property
    def em(self) -> float:
        return self.summary["em"]


def basis(label_ids: Sequence[int]) -> str:
    return digest(*sorted(label_ids))


def open_round(
    db: Transaction,
    label_ids: Sequence[int],
    *,
    curve: str,
    number: int,
    labels: int,
    spec: Spec,
    settings: dict[str, Any],
    fingerprints: dict[str, str],
    parent_id: int | None = None,
    role: Role = "round",
    of_round: int | None = None,
    machine_labels: Sequence[QuestionRef] = (),
) -> int:
    """Record a round before it trains. Its labels are trained on in the order of `label_ids`."""
    # A round that never got a model, because its settings were then changed, is of no further use.
    db.execute(delete(rounds).where(rounds.c.campaign == db.campaign, rounds.c.training.is_(None)))
    new_round = insert(rounds).values(
        campaign=db.campaign,
        curve=curve,
        number=number,
        settings=settings,
        spec=asdict(spec),
        fingerprints=fingerprints,
        labels=labels,
        label_ids=list(label_ids),
        basis=basis(label_ids),
        parent_id=parent_id,
        role=role,
        of_round=of_round,
        machine_labels=list(machine_labels),
        opened_at=time.time(),
        seconds=0,
    )
    return int(db.scalar(new_round.returning(rounds.c.id)))


def all_rounds(db: Transaction) -> list[Round]:
    columns = [rounds.c[column.name] for column in fields(Round)]
    query = select(*columns).where(rounds.c.campaign == db.campaign).order_by(rounds.c.id)
    found = []
    for row in db.execute(query).mappings():
        training = None if row["training"] is None else TrainingLog(**row["training"])
        refs = [QuestionRef(*ref) for ref in row["machine_labels"]]
        read = {"spec": Spec.from_json(row["spec"]), "training": training, "machine_labels": refs}
        found.append(Round(**{**row, **read}))
    return found


def save_training(db: Transaction, round_id: int, training: TrainingLog) -> None:
    db.execute(update(rounds).where(rounds.c.id == round_id).values(training=asdict(training)))


def save_promotion(db: Transaction, round_id: int, reason: str) -> None:
    db.execute(update(rounds).where(rounds.c.id == round_id).values(promotion=reason))


def save_fingerprints(db: Transaction, round_id: int, fingerprints: dict[str, str]) -> None:
    db.execute(update(rounds).where(rounds.c.id == round_id).values(fingerprints=fingerprints))


def add_seconds(db: Transaction, round_id: int, seconds: float) -> None:
    """Add to a round's compute time."""
    db.execute(update(rounds).where(rounds.c.id == round_id).values(seconds=rounds.c.seconds + seconds))


def scores(db: Transaction) -> dict[tuple[int, str], tuple[str, Score]]:
    """Read all scores, by round id and set identity, each with the version of the labels that gave it."""
    columns = [column for column in evaluations.c if column is not evaluations.c.predictions]
    rows = db.execute(select(*columns).join(rounds).where(rounds.c.campaign == db.campaign))
    return {
        (row.round_id, row.identity): (row.version, Score(row.summary, row.resamples, row.tally))
        for row in rows
    }


def predictions(db: Transaction, round_id: int, identity: str) -> Predictions:
    return dict(db.scalar(select(evaluations.c.predictions).where(*_evaluation(round_id, identity))))


def save_evaluation(
    db: Transaction,
    round_id: int,
    identity: str,
    version: str,
    score: Score,
    answers: Predictions | None = None,
) -> None:
    """Store a round's answers to a set with their score. Without `answers`, only the score changes."""
    row = {"version": version, "summary": score.summary, "resamples": score.resamples, "tally": score.tally}
    if answers is None:
        db.execute(update(evaluations).where(*_evaluation(round_id, identity)).values(**row))
    else:
        db.execute(delete(evaluations).where(*_evaluation(round_id, identity)))
        db.execute(
            insert(evaluations).values(round_id=round_id, identity=identity, predictions=answers, **row)
        )


def save_choice_answers(db: Transaction, round_id: int, answers: Predictions) -> None:
    """Store the answers that a round is scored by, for the questions that helped to choose its settings."""
    save_evaluation(db, round_id, CHOICE, "", Score({}, []), answers)


def choice_answers(db: Transaction, round_id: int) -> Predictions:
    return dict(db.scalar(select(evaluations.c.predictions).where(*_evaluation(round_id, CHOICE))) or {})


def keep_evaluations(db: Transaction, round_id: int, identities: Sequence[str]) -> None:
    """Delete a round's answers to all sets but these."""
    others = evaluations.c.identity.not_in(identities)
    db.execute(delete(evaluations).where(evaluations.c.round_id == round_id, others))


def _evaluation(round_id: int, identity: str) -> tuple[Any, ...]:
    return evaluations.c.round_id == round_id, evaluations.c.identity == identity
