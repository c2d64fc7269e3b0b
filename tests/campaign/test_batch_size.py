import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spanloop.campaign.batch_size import growing_batch


def totals(budget, labels=0):
    found = []
    while labels < budget:
        labels += growing_batch(labels, budget - labels)
        found.append(labels)
    return found


@pytest.mark.parametrize(
    ("budget", "expected"), [(200, [39, 59, 89, 133, 200]), (67, [20, 45, 67]), (20, [20]), (1, [1])]
)
def test_a_budget_is_split_into_growing_batches(budget, expected):
    assert totals(budget) == expected


@settings(derandomize=True, max_examples=200)
@given(st.integers(1, 10**6), st.integers(0, 5000))
def test_the_budget_is_met_exactly_and_all_training_grows_only_with_it(more, owned):
    found = totals(owned + more, owned)
    assert found[-1] == owned + more
    assert sum(found) <= 3.1 * found[-1]
    assert owned or found[0] <= 200
