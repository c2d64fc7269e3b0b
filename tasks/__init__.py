"""Prefect tasks, one file a step. Each looks in the ledger, does what is missing and commits once.

Those that need a model import it when they run: most scheduled runs find nothing to do, and need no torch.
"""

from spanloop.environment import NO_CHATTER, NO_TELEMETRY, set_defaults

set_defaults(NO_TELEMETRY, NO_CHATTER)  # A worker imports the tasks without the command line.
