"""Rounds get their whole spec, questions are known by their text alone, and surplus answers get a table."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from spanloop.core.example import short_hash
from spanloop.core.languages import ENGLISH, language_by_script

revision = "0002"
down_revision = "0001"

# The trainer of the releases that wrote format 0001.
RECIPE = {
    "batch_size": 8,
    "max_epochs": 8,
    "warm_up": 0.1,
    "final_rate": 0.5,
    "depth_ratio": 1.25**6,
    "head_ratio": 8,
    "weight_decay": 0.01,
    "max_gradient_norm": 1,
    "average_every": 3,
    "windows_of_a_kind": 2,
    "answer_tokens": 30,
    "overlap_tokens": 128,
    "replayed_per_new": 2,
}
EPOCHS, MIN_STEPS = 2, 150

rounds = sa.table(
    "rounds",
    *(sa.column(name) for name in ("id", "campaign", "labels", "parent_id")),
    *(sa.column(name, sa.JSON) for name in ("settings", "training", "spec")),
)
evaluations = sa.table(
    "evaluations", sa.column("round_id"), sa.column("version"), sa.column("predictions", sa.JSON)
)
facts = sa.table("facts", sa.column("campaign"), sa.column("name"), sa.column("value", sa.JSON))


def upgrade() -> None:
    op.drop_column("questions", "first_passage")
    op.add_column("forgotten", sa.Column("trace", sa.JSON(none_as_null=True)))
    op.create_table(
        "departed",
        sa.Column("campaign", sa.Text(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("campaign", "key", name=op.f("pk_departed")),
    )
    op.create_table(
        "surplus",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign", sa.Text(), nullable=False),
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("annotator", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("suggested", sa.Boolean(), nullable=False),
        sa.Column("token", sa.Text(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["question_id"], ["questions.id"], name=op.f("fk_surplus_question_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_surplus")),
        sqlite_autoincrement=True,
    )
    # The next run reads the files again, for the letters on one form that format 0001 took for repeats.
    op.get_bind().execute(sa.update(facts).where(facts.c.name == "files").values(value="unfinished"))
    _add_specs()
    _outdate_scores()


def _outdate_scores() -> None:
    """Have answers in other scripts than Latin scored anew: format 0001 scored them by English rules."""
    db, campaigns = op.get_bind(), set()
    answered = sa.select(rounds.c.campaign, evaluations).where(rounds.c.id == evaluations.c.round_id)
    for row in db.execute(answered).all():
        if language_by_script(" ".join(text for text, _ in row.predictions.values())) != ENGLISH:
            db.execute(
                sa.update(evaluations).where(evaluations.c.round_id == row.round_id).values(version="")
            )
            campaigns.add(row.campaign)
    for campaign in campaigns:  # Its champion is chosen again.
        champion = (facts.c.campaign == campaign, facts.c.name == "champion")
        if value := db.scalar(sa.select(facts.c.value).where(*champion)):
            db.execute(sa.update(facts).where(*champion).values(value=value | {"scores": ""}))


def _add_specs() -> None:
    """Give every round the spec that it was trained with, where format 0001 left that to the defaults."""
    op.add_column("rounds", sa.Column("spec", sa.JSON))
    db = op.get_bind()
    # A round that was cut off in training has no model and no scores. The next run opens it again.
    db.execute(sa.delete(rounds).where(rounds.c.training.is_(None)))
    checked = sa.select(facts.c.campaign, facts.c.value).where(facts.c.name == "checkpoints")
    answering = {row.campaign: row.value for row in db.execute(checked)}
    for row in db.execute(sa.select(rounds)).all():
        spec = _spec(row, answering.get(row.campaign, {}).get(row.settings["name"], False))
        settings = {name: value for name, value in row.settings.items() if name != "abstains"}
        db.execute(sa.update(rounds).where(rounds.c.id == row.id).values(spec=spec, settings=settings))


def _spec(row: Any, checkpoint_answers: bool) -> dict[str, Any]:
    settings, warm = row.settings, row.parent_id is not None
    trains_longer = "epochs" not in settings and not checkpoint_answers and not warm
    seed = settings.get("seed", 0)
    return {
        "checkpoint": settings["name"],
        "revision": None,
        "max_length": settings.get("max_length"),
        "head_seed": seed,
        "seed": short_hash(seed, row.labels) % 2**32,
        "recipe": RECIPE
        | {
            "epochs": settings.get("epochs", EPOCHS),
            "min_steps": MIN_STEPS if trains_longer else 0,
            "learning_rate": row.training.get("learning_rate"),
            "warm": warm,
        },
        "eda": settings.get("eda"),
        "abstains": settings.get("abstains", False),
    }
