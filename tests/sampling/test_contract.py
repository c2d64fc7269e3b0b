"""What every strategy promises."""

from collections import Counter

import numpy as np
import pytest
from pools import fake_predict, make_pool

from spanloop.sampling import STRATEGIES, select

pytestmark = pytest.mark.parametrize("strategy", STRATEGIES)


def pick(pool, size, strategy, seed=0, predict=fake_predict, **options):
    return select(pool, size, strategy=strategy, seed=seed, predict=predict, **options)


def keys(picks):
    return [one.key for one in picks]


def context_counts(pool, picks):
    return Counter(pool.contexts[np.searchsorted(pool.keys, keys(picks))].tolist())


def test_a_seed_fixes_the_batch(strategy):
    pool = make_pool([5] * 100)
    assert pick(pool, 20, strategy) == pick(pool, 20, strategy)
    assert set(keys(pick(pool, 20, strategy))) != set(keys(pick(pool, 20, strategy, seed=1)))


def test_picks_are_distinct_and_come_with_falling_scores(strategy):
    pool = make_pool([5] * 100)
    picks = pick(pool, 50, strategy)
    assert len(set(keys(picks))) == 50
    assert set(keys(picks)) <= set(pool.keys.tolist())
    scores = [one.score for one in picks]
    assert scores == sorted(scores, reverse=True)
    assert {(type(one.key), type(one.score)) for one in picks} == {(int, float)}


@pytest.mark.parametrize("sizes", [[], [1], [3, 4]])
def test_takes_what_remains_of_a_small_pool(strategy, sizes):
    pool = make_pool(sizes)
    assert sorted(keys(pick(pool, 50, strategy))) == pool.keys.tolist()


def test_an_empty_batch_may_be_asked_for(strategy):
    assert pick(make_pool([5]), 0, strategy, per_context=2) == []


def test_without_a_model_the_batch_is_that_of_random(strategy):
    pool = make_pool([5] * 100)
    alike = "context" if strategy == "context" else "random"
    assert pick(pool, 20, strategy, predict=None) == pick(pool, 20, alike)


def test_texts_and_predictions_do_not_grow_with_the_pool(strategy):
    def work(contexts):
        fetched, predicted = [], []
        pool = make_pool([10] * contexts, fetched=fetched)
        pick(
            pool,
            10,
            strategy,
            predict=lambda questions: predicted.extend(questions) or fake_predict(questions),
        )
        return len(fetched), len(predicted)

    assert work(5000) == work(100)


def test_per_context_counts_earlier_rounds(strategy):
    pool = make_pool([10] * 4, asked={0: 3, 1: 2, 2: 7})
    assert context_counts(pool, pick(pool, 30, strategy, per_context=3)) == {1: 1, 3: 3}


def test_one_crowded_context_does_not_leave_the_batch_short(strategy):
    pool = make_pool([20_000] + [1] * 30)
    assert len(pick(pool, 20, strategy, per_context=1)) == 20


def test_max_contexts_prefers_those_asked_and_then_those_large_enough(strategy):
    pool = make_pool([2] * 20 + [8] * 3, asked={0: 1, 99: 4})  # Context 99 has no questions left.
    picks = pick(pool, 100, strategy, per_context=5, max_contexts=5)
    assert context_counts(pool, picks) == {0: 2, 20: 5, 21: 5, 22: 5}


def test_nothing_is_picked_once_the_caps_are_full(strategy):
    pool = make_pool([9] * 6, asked={0: 2, 1: 2})
    assert pick(pool, 10, strategy, per_context=2, max_contexts=2) == []


def test_near_duplicates_share_a_batch_only_across_contexts(strategy):
    wordings = ["What is the dose of aspirin?", "what was the aspirin dose", "When is the dose of aspirin?"]
    pool = make_pool([3, 3], wording=lambda number: wordings[number % 3])
    picks = pick(pool, 6, strategy)
    assert context_counts(pool, picks) == {0: 2, 1: 2}
    assert [one.question for one in pool.fetch(keys(picks))].count(wordings[2]) == 2


def test_a_batch_that_duplicates_left_short_is_topped_up(strategy):
    pool = make_pool([2] * 20, wording=lambda number: "Who signed it?")
    assert len(pick(pool, 15, strategy, candidates=15)) == 15
