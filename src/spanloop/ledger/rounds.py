"""Rounds, and their evaluations."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import delete, insert, select, update

from spanloop.example import digest
from spanloop.ledger.database import Transaction
from spanloop.ledger.schema import evaluations, rounds

# A question's key, as text -> the answer and its confidence.
Predictions = dict[str, tuple[str, float]]


@dataclass(frozen=True)
class Round:
    id: int
    curve: str
    number: int  # 0: the checkpoint as it came.
    settings: dict[str, Any]
    fingerprints: dict[str, str]
    labels: int
    basis: str
    parent_id: int | None
    opened_at: float
    training: dict[str, Any] | None
    seconds: float
    promotion: str | None


@dataclass(frozen=True)
class Score:
    summary: dict[str, float]  # f1, em, their intervals and more: see reader.evaluation.summarise.
    resamples: list[float]  # F1 under resampled contexts. All rounds see the same draws, so they pair up.

    @property
    def f1(self) -> float:
        return self.summary["f1"]

    @property
    def em(self) -> float:
        return self.summary["em"]


def basis(label_ids: Sequence[int]) -> str:
    return digest(*sorted(label_ids))


def open_round(db: Transaction, label_ids: Sequence[int], **values: Any) -> int:
    # A round that never got a model, because its settings were then changed, is of no further use.
    db.execute(delete(rounds).where(rounds.c.campaign == db.campaign, rounds.c.training.is_(None)))
    row = {"label_ids": list(label_ids), "basis": basis(label_ids), "opened_at": time.time(), "seconds": 0}
    return int(db.scalar(insert(rounds).values(campaign=db.campaign, **row, **values).returning(rounds.c.id)))


def all_rounds(db: Transaction) -> list[Round]:
    columns = [rounds.c[field.name] for field in fields(Round)]
    query = select(*columns).where(rounds.c.campaign == db.campaign).order_by(rounds.c.id)
    return [Round(*row) for row in db.execute(query)]


def label_ids(db: Transaction, round_id: int) -> list[int]:
    return list(db.scalar(select(rounds.c.label_ids).where(rounds.c.id == round_id)))


def record(db: Transaction, round_id: int, seconds: float = 0, **values: Any) -> None:
    """Set columns of a round, and add to its compute time."""
    db.execute(
        update(rounds).where(rounds.c.id == round_id).values(seconds=rounds.c.seconds + seconds, **values)
    )


def scores(db: Transaction) -> dict[tuple[int, str], tuple[str, Score]]:
    """(round, a set's identity) -> the version of the set's labels, and the score against them."""
    columns = [evaluations.c[name] for name in ("round_id", "identity", "version", "summary", "resamples")]
    rows = db.execute(select(*columns).join(rounds).where(rounds.c.campaign == db.campaign))
    return {(row.round_id, row.identity): (row.version, Score(row.summary, row.resamples)) for row in rows}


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
    """Without `answers`, a new score for the answers that are stored."""
    row = {"version": version, "summary": score.summary, "resamples": score.resamples}
    if answers is None:
        db.execute(update(evaluations).where(*_evaluation(round_id, identity)).values(**row))
    else:
        db.execute(delete(evaluations).where(*_evaluation(round_id, identity)))
        db.execute(
            insert(evaluations).values(round_id=round_id, identity=identity, predictions=answers, **row)
        )


def _evaluation(round_id: int, identity: str) -> tuple[Any, ...]:
    return evaluations.c.round_id == round_id, evaluations.c.identity == identity
