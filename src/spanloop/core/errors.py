"""Errors whose message is written for the user: the command line prints them without a traceback."""


class SpanloopError(Exception):
    """The work cannot go on, for a reason that the message names."""


class InputError(SpanloopError):
    """A mistake in the user's files, settings or command. Trying again will not help."""


class Busy(SpanloopError):
    """Another run holds the campaign, and is doing its work."""
