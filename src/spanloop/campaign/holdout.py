"""How many test questions a campaign without a test file still has to buy, and what they take along."""

from spanloop.campaign.budget import Budget
from spanloop.campaign.evaluation_sets import EvaluationSet
from spanloop.campaign.labels import LabelState
from spanloop.campaign.pool import PoolState
from spanloop.config import Holdout
from spanloop.ledger.batches import Batch, Details, HoldoutDetails, ProbeDetails, of_kind


def holdout_to_ask(
    holdout: Holdout, test_set: EvaluationSet | None, labels: LabelState, pool: PoolState, budget: Budget
) -> int:
    """Count the questions to add to the campaign's own test set now."""
    if test_set is None:
        usual = budget.affordable(3 * holdout.default_size(pool.free)) // 3  # At most a third of the budget.
        return budget.affordable(holdout.size or max(usual, 1))
    if test_set.is_from_files or holdout.size is None:
        return 0
    return budget.affordable(max(holdout.size - holdout_asked(labels), 0))


def holdout_asked(labels: LabelState) -> int:
    """The size that the test set was last meant to have, even if the pool had fewer questions to give."""
    return max((batch.details.size for batch in of_kind(labels.batches, HoldoutDetails)), default=0)


def takes_documents(holdout: Holdout, batch: Batch[Details]) -> bool:
    """Do this batch's questions take their whole documents out of training?"""
    details = batch.details
    if isinstance(details, ProbeDetails):
        return details.by_document and (holdout.by == "auto" or holdout.names_documents)
    if isinstance(details, HoldoutDetails):
        return details.by_document if holdout.by == "auto" else holdout.names_documents
    return False
