"""Rounds get a role and the trainer's new settings, and campaigns keep the defaults that they began with."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Of the releases that wrote formats 0001 and 0002.
DEFAULTS = {"model": "deepset/tinyroberta-squad2", "recipe": "fixed", "refit": False}
RECIPE = {"blends": [], "wrong_passage_share": 0, "no_answer_odds": []}

rounds = sa.table("rounds", sa.column("id"), sa.column("spec", sa.JSON))
evaluations = sa.table(
    "evaluations", *map(sa.column, ("round_id", "identity", "version")), sa.column("predictions", sa.JSON)
)
facts = sa.table("facts", sa.column("campaign"), sa.column("name"), sa.column("value", sa.JSON))


def upgrade() -> None:
    op.add_column("rounds", sa.Column("role", sa.Text(), nullable=False, server_default="round"))
    op.add_column("rounds", sa.Column("of_round", sa.Integer()))
    db = op.get_bind()
    for row in db.execute(sa.select(rounds)).all():
        spec = row.spec | {"recipe": row.spec["recipe"] | RECIPE, "parts": []}
        db.execute(sa.update(rounds).where(rounds.c.id == row.id).values(spec=spec))
    for campaign in db.execute(sa.select(facts.c.campaign).distinct()).scalars().all():
        db.execute(sa.insert(facts).values(campaign=campaign, name="defaults", value=DEFAULTS))
    # Their `coverage` counted abstentions as answers. Without a version, they are scored anew when read.
    for row in db.execute(sa.select(evaluations)).all():
        if any(text == "" for text, _ in row.predictions.values()):
            this_row = (evaluations.c.round_id == row.round_id, evaluations.c.identity == row.identity)
            db.execute(sa.update(evaluations).where(*this_row).values(version=""))
