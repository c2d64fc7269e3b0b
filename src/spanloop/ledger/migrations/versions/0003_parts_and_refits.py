"""Add parts and refits of rounds, kept defaults, thresholds, users' columns, feedback and audits."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Of the releases that wrote formats 0001 and 0002.
DEFAULTS = {"model": "deepset/tinyroberta-squad2", "recipe": "fixed", "refit": False}
RECIPE = {"blends": [], "wrong_passage_share": 0, "no_answer_odds": []}

rounds = sa.table("rounds", sa.column("id"), sa.column("spec", sa.JSON))
evaluations = sa.table("evaluations", sa.column("version"))
facts = sa.table("facts", sa.column("campaign"), sa.column("name"), sa.column("value", sa.JSON))


def upgrade() -> None:
    op.add_column("rounds", sa.Column("role", sa.Text(), nullable=False, server_default="round"))
    op.add_column("rounds", sa.Column("of_round", sa.Integer()))
    op.add_column("evaluations", sa.Column("tally", sa.JSON))
    op.add_column("questions", sa.Column("user_columns", sa.JSON(none_as_null=True)))
    op.add_column("questions", sa.Column("from_feedback", sa.Boolean()))
    op.add_column("test_questions", sa.Column("user_columns", sa.JSON(none_as_null=True)))
    op.create_table(
        "doubts",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("doubt", sa.Double(), nullable=False),
        sa.Column("answer_start", sa.Integer(), nullable=False),
        sa.Column("answer_end", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["question_id"], ["questions.id"], name=op.f("fk_doubts_question_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("question_id", name=op.f("pk_doubts")),
    )
    db = op.get_bind()
    # The next run reads the files again, for the users' own columns.
    db.execute(sa.update(facts).where(facts.c.name == "files").values(value="unfinished"))
    for row in db.execute(sa.select(rounds)).all():
        spec = row.spec | {"recipe": row.spec["recipe"] | RECIPE, "parts": []}
        db.execute(sa.update(rounds).where(rounds.c.id == row.id).values(spec=spec))
    for campaign in db.execute(sa.select(facts.c.campaign).distinct()).scalars().all():
        db.execute(sa.insert(facts).values(campaign=campaign, name="defaults", value=DEFAULTS))
    # Without a version they are scored anew when read, which gives them their tallies.
    db.execute(sa.update(evaluations).values(version=""))
