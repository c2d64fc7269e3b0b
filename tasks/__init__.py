"""Prefect tasks, one file a step. Each looks in the ledger, does what is missing and commits once."""

from spanloop.environment import NO_CHATTER, NO_TELEMETRY, set_defaults

set_defaults(NO_TELEMETRY, NO_CHATTER)  # A worker imports the tasks without the command line.
