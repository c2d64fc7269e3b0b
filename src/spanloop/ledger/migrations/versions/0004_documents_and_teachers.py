"""Add the names of documents, an assistant's answers, and the machine labels that a model learned from."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

facts = sa.table("facts", sa.column("name"), sa.column("value", sa.JSON))


def upgrade() -> None:
    op.add_column("questions", sa.Column("document", sa.Text()))
    op.add_column("test_questions", sa.Column("document", sa.Text()))
    # The next run reads the files again, for those names.
    op.get_bind().execute(sa.update(facts).where(facts.c.name == "files").values(value="unfinished"))
    op.add_column("rounds", sa.Column("machine_labels", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "machine_answers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign", sa.Text(), nullable=False),
        sa.Column("assistant", sa.Text(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("question_id", sa.Integer()),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("answer_start", sa.Integer(), nullable=False),
        sa.Column("answer_end", sa.Integer(), nullable=False),
        sa.Column("cost", sa.Double(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_machine_answers")),
        sa.UniqueConstraint(
            "campaign", "assistant", "key", name=op.f("uq_machine_answers_campaign_assistant_key")
        ),
        sqlite_autoincrement=True,
    )
