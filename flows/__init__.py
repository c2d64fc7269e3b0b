"""Prefect flows. Importing this package does not import Prefect, so that `engine` can set it up first."""

from spanloop.environment import NO_TELEMETRY, set_defaults

set_defaults(NO_TELEMETRY)
