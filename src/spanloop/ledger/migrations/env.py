"""Alembic runs this file, on the connection that `upgrade` hands it."""

from alembic import context

from spanloop.ledger.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table="spanloop_version",  # MLflow or Prefect may keep theirs in the same database.
    render_as_batch=True,
)
context.run_migrations()
