"""The tables. A change here needs a migration in migrations/versions, and a new REVISION."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    UniqueConstraint,
)

from spanloop.ledger.text import Text

REVISION = "0004"

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def _table(name: str, *columns: Any) -> Table:
    """Rows that belong to one campaign. Ids rise and are never used again, so they tell old from new."""
    common: list[Any] = [Column("id", Integer, primary_key=True), _required("campaign", Text)]
    return Table(name, metadata, *common, *columns, sqlite_autoincrement=True)


def _required(name: str, kind: Any, index: bool = False) -> Column[Any]:
    return Column(name, kind, nullable=False, index=index)


# Single values of a campaign, such as its champion and the fingerprint of the files last read.
facts = Table(
    "facts",
    metadata,
    Column("campaign", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    _required("value", JSON),
)

contexts = _table(
    "contexts", _required("digest", Text), _required("text", Text), UniqueConstraint("campaign", "digest")
)

# The pool. It has no answers. `key` and `passage` are hashes that ignore letter case and spacing.
questions = _table(
    "questions",
    _required("name", Text),  # The id in the user's file.
    _required("text", Text),
    _required("context_id", ForeignKey("contexts.id"), index=True),
    _required("version", BigInteger),  # Changes with any edit of the row.
    _required("key", BigInteger),
    _required("passage", BigInteger),
    _required("asked", Boolean),
    _required("held", Boolean),  # Test data, or on a test passage.
    Column("user_columns", JSON(none_as_null=True)),  # The user's own.
    Column("document", Text),  # Its name, where the files give one.
    Column("from_feedback", Boolean),  # It is in no file of the pool, and stays all the same.
    UniqueConstraint("campaign", "name"),
    Index(None, "campaign", "asked", "held", "id", "passage"),
)

# What the oracle would answer. Empty in a campaign that asks people.
gold = Table(
    "gold",
    metadata,
    Column("question_id", ForeignKey("questions.id", ondelete="CASCADE"), primary_key=True),
    _required("answers", JSON),
    _required("aliases", JSON),
)

# The test and unseen sets that came from files.
test_questions = _table(
    "test_questions",
    _required("set_name", Text),
    _required("name", Text),
    _required("text", Text),
    _required("context_id", ForeignKey("contexts.id"), index=True),
    _required("key", BigInteger),
    _required("passage", BigInteger),
    _required("answers", JSON),
    _required("aliases", JSON),
    Column("user_columns", JSON(none_as_null=True)),
    Column("document", Text),
)

# Hashes of erased questions, so that the files cannot bring them back.
forgotten = _table(
    "forgotten",
    _required("name_hash", BigInteger),
    _required("key", BigInteger),
    Column("trace", JSON(none_as_null=True)),  # Knows an edited copy. Format 0001 kept none.
)

# Questions that have left the files unasked. One that returns takes its old id, and is no new data.
departed = Table(
    "departed",
    metadata,
    Column("campaign", Text, primary_key=True),
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    _required("question_id", Integer),
)

batches = _table(
    "batches",
    _required("role", Text),  # train, test or probe
    _required("round", Integer),  # The round that it was bought for.
    _required("details", JSON),
    _required("opened_at", Double),
    Column("closed_at", Double),
)

# A question's place in a batch. The key makes sure that none is asked twice.
asks = Table(
    "asks",
    metadata,
    Column("question_id", ForeignKey("questions.id", ondelete="CASCADE"), primary_key=True),
    _required("batch_id", ForeignKey("batches.id"), index=True),
    _required("position", Integer),  # In its batch, the most informative first.
    Column("score", Double),  # The strategy's; none for a random draw.
    _required("suggestions", JSON),
    _required("wanted", Integer),  # How many people should answer.
    _required("needs", Integer, index=True),  # How many still must; follows from the labels.
)

leases = Table(
    "leases",
    metadata,
    Column("question_id", ForeignKey("asks.question_id", ondelete="CASCADE"), primary_key=True),
    Column("annotator", Text, primary_key=True),
    _required("until", Double),
)

# Only ever appended. A correction or a withdrawal is a row that `replaces` another.
labels = _table(
    "labels",
    _required("question_id", ForeignKey("questions.id", ondelete="CASCADE"), index=True),
    _required("annotator", Text),
    _required("source", Text),
    _required("kind", Text),
    _required("answers", JSON),
    _required("aliases", JSON),
    Column("seconds", Double),
    _required("suggested", Boolean),
    Column("replaces", Integer, unique=True),
    Column("token", Text),  # Names one submission, so that a repeat adds nothing.
    _required("at", Double),
    UniqueConstraint("campaign", "token"),
)

# Answers that came when the budget was spent. They are neither used nor charged while they are here.
surplus = _table(
    "surplus",
    _required("question_id", ForeignKey("questions.id", ondelete="CASCADE")),
    _required("annotator", Text),
    _required("source", Text),
    _required("answers", JSON),
    Column("seconds", Double),
    _required("suggested", Boolean),
    Column("token", Text),
    _required("at", Double),
)

# What the last audit found. It holds no text: the model's answer is a stretch of the passage.
doubts = Table(
    "doubts",
    metadata,
    Column("question_id", ForeignKey("questions.id", ondelete="CASCADE"), primary_key=True),
    _required("basis", Text),  # A digest of the question's labels at the time.
    _required("doubt", Double),
    _required("answer_start", Integer),
    _required("answer_end", Integer),  # The same as its start for "no answer".
)

# What an assistant said. These are never labels. A row holds no text, and outlasts its question, so that what
# was paid is remembered and not paid again.
machine_answers = _table(
    "machine_answers",
    _required("assistant", Text),
    _required("key", BigInteger),  # The question's.
    Column("question_id", Integer),  # Where it was asked for training.
    _required("outcome", Text),  # answered, dropped or lost
    _required("answer_start", Integer),  # White space is not counted, just as the key ignores it.
    _required("answer_end", Integer),  # The same as its start for "no answer".
    _required("cost", Double),
    _required("at", Double),
    UniqueConstraint("campaign", "assistant", "key"),
)

prices = _table(
    "prices",
    _required("since", Double),
    Column("per_label", Double),
    Column("per_hour", Double),
    Column("compute_per_hour", Double),
    _required("seconds_per_label", Double),
)

rounds = _table(
    "rounds",
    _required("curve", Text),
    _required("number", Integer),
    _required("settings", JSON),
    _required("fingerprints", JSON),  # Of the data, for the model registry.
    _required("labels", Integer),  # Questions trained on.
    _required("label_ids", JSON),
    _required("basis", Text),  # A digest of label_ids.
    Column("parent_id", Integer),  # The round that a warm start goes on from.
    _required("opened_at", Double),
    Column("training", JSON(none_as_null=True)),  # Device, steps, loss; none until it is trained.
    _required("seconds", Double),  # Of compute.
    Column("promotion", Text),  # Why it did or did not become the champion.
    Column("spec", JSON),  # All that rebuilds its model from its labels. Every round has one.
    Column("role", Text, nullable=False, server_default="round"),  # round, part, refit or student
    Column(
        "of_round", Integer
    ),  # The round that a part is taken from, or a refit's twin, or a student's teacher.
    # The id and key of each question of the pool for which it was given a model's answer to learn from.
    Column("machine_labels", JSON, nullable=False, server_default="[]"),
)

# A round's answers to one test set, and their scores against the labels of `version`.
evaluations = Table(
    "evaluations",
    metadata,
    Column("round_id", ForeignKey("rounds.id", ondelete="CASCADE"), primary_key=True),
    Column("identity", Text, primary_key=True),
    _required("version", Text),
    _required("summary", JSON),
    _required("resamples", JSON),
    _required("predictions", JSON),
    Column("tally", JSON),  # Right and wrong answers by confidence.
)
