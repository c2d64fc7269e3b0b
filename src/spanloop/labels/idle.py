"""Why a person gets no question."""

from spanloop.config import Config
from spanloop.core.phrases import counted
from spanloop.ledger import Transaction, facts, leases
from spanloop.ledger.batches import BatchProgress


def why_idle(
    db: Transaction, config: Config, annotator: str, labels_left: int, newest: BatchProgress | None
) -> tuple[str, str]:
    """Give the page a heading, and what to do about it."""
    if not config.labels.asks_people:
        return "This campaign asks no people", "To label here, set `labels.source` to `queue`."
    if facts.read(db).files is None:
        return "The campaign has not started", "`spanloop run` opens the first batch."
    if not labels_left:
        return "The budget is spent", "To go on, raise `stop.max_labels` or `stop.max_cost`."
    if leases.best_open(db, annotator, None, (), (), ()):
        return "Others are on the last questions", "A question returns to the queue if they leave it."
    if newest is None or newest.closed_at:
        return "No batch is open", "A round may be training. `spanloop status` says what comes next."
    if left := newest.size - newest.done:
        return "You have done your part", f"The batch needs another person for {counted(left, 'question')}."
    return "The batch is done", "The next `spanloop run` goes on from here."
