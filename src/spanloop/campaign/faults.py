"""Why the last run failed."""

from contextlib import suppress

from spanloop.campaign.opening import OpenCampaign
from spanloop.core.errors import SpanloopError
from spanloop.ledger import facts
from spanloop.ledger.facts import Facts


def note_fault(campaign: OpenCampaign, error: Exception) -> None:
    """Keep an error's text for `status` to show, until a run gets further."""
    text = str(error) if isinstance(error, SpanloopError) else f"{type(error).__name__}: {error}"
    with suppress(SpanloopError), campaign.ledger.write() as db:  # The ledger may be what failed.
        facts.update(db, Facts(fault=text.encode(errors="backslashreplace").decode()))
