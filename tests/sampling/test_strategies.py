"""What each strategy prefers, and how strategies are named."""

from collections import Counter

import numpy as np
import pytest
from pools import fake_predict, make_pool

from spanloop.core.errors import InputError
from spanloop.core.prediction import Prediction, Span
from spanloop.sampling import DEFAULT, Strategy, load_strategy, select


def keys(pool, size, strategy, predict=fake_predict, seed=0, **options):
    return [pick.key for pick in select(pool, size, strategy=strategy, seed=seed, predict=predict, **options)]


def answer(*spans):
    return Prediction(tuple(Span(text, 0, probability) for text, probability in spans), 1.0, 100)


def test_random_is_uniform_over_questions_not_contexts():
    pool = make_pool([90] + [1] * 10)
    picks = [key for seed in range(100) for key in keys(pool, 10, "random", seed=seed)]
    assert np.mean(np.array(picks) < 7 * 90) == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("strategy", ["random", "context"])
def test_some_strategies_never_run_the_model(strategy):
    assert len(keys(make_pool([9] * 9), 5, strategy, predict=lambda questions: pytest.fail("ran"))) == 5


def test_entropy_takes_the_highest_of_the_whole_pool_when_told_to():
    pool = make_pool([5] * 100)
    entropies = np.array([one.entropy for one in fake_predict(pool.fetch(pool.keys))])
    highest = pool.keys[np.argsort(-entropies)[:10]].tolist()
    assert keys(pool, 10, "entropy", candidates="all") == highest
    assert keys(pool, 10, "entropy") != highest


def test_context_goes_round_the_whole_pool_though_it_sees_few_candidates():
    pool = make_pool([3000] + [2] * 8, asked={1: 1, 2: 5})
    counts = Counter(pool.contexts[np.array(keys(pool, 15, "context")) // 7].tolist())
    assert counts == {0: 2, 1: 1, 3: 2, 4: 2, 5: 2, 6: 2, 7: 2, 8: 2}


def test_difficulty_takes_the_questions_whose_first_three_words_get_another_answer():
    pool = make_pool(
        [1] * 20, wording=lambda n: "one two three twist" if n % 4 == 0 else "one two twist four"
    )

    def predict(questions):
        return [answer((str("twist" in one.question), 1.0)) for one in questions]

    assert sorted(keys(pool, 5, "difficulty", predict)) == [7 * n for n in range(0, 20, 4)]


def test_margin_does_not_take_a_rewording_of_the_best_span_for_a_rival():
    answers = {
        "0": answer(("the ward", 0.4), ("ward", 0.39), ("May", 0.1)),
        "7": answer(("ward", 0.4), ("May", 0.3)),
        "14": answer(("ward", 0.9)),
    }
    picks = select(
        make_pool([3]), 3, strategy="margin", seed=0, predict=lambda asked: [answers[q.id] for q in asked]
    )
    assert [pick.key for pick in picks] == [7, 0, 14]
    assert [pick.score for pick in picks] == pytest.approx([0.9, 0.7, 0.1])


def test_default_names_the_default():
    assert load_strategy("default") is load_strategy(DEFAULT)


@pytest.fixture
def own(tmp_path, monkeypatch):
    (tmp_path / "own_strategies.py").write_text(
        "from spanloop.sampling import Strategy\n"
        "def newest(candidates): return [int(question.id) for question in candidates.questions]\n"
        "def short(candidates): return [1.0]\n"
        "def lazy(candidates): return (key for key in candidates.keys)\n"
        "def undefined(candidates): return [float('nan')] * len(candidates)\n"
        "spread = Strategy(newest, spread=True)\n"
        "number = 3\n"
    )
    (tmp_path / "broken_strategies.py").write_text("def (")
    monkeypatch.syspath_prepend(tmp_path)


def test_a_users_strategy_is_named_by_import_path(own):
    assert keys(make_pool([6]), 2, "own_strategies:newest") == [35, 28]
    spread = load_strategy("own_strategies:spread")
    assert spread == Strategy(load_strategy("own_strategies:newest").score, spread=True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("entrophy", "Did you mean 'entropy'"),
        ("no_such_module:score", "No module named 'no_such_module'"),
        ("own_strategies:missing", "no attribute 'missing'"),
        ("broken_strategies:score", "Cannot import"),
        ("own_strategies:number", "must be a function"),
        ("own_strategies:short", "one finite score for each candidate"),
        ("own_strategies:lazy", "must return a list"),
        ("own_strategies:undefined", "one finite score for each candidate"),
    ],
)
def test_a_bad_strategy_is_refused_with_the_cause(own, name, message):
    with pytest.raises(InputError, match=message):
        keys(make_pool([6]), 2, name)


@pytest.mark.parametrize(("competence", "skipped"), [(100, 0), (80, 10), (40, 30), (None, 25)])
def test_learnable_skips_more_of_the_most_uncertain_the_weaker_the_model_is(competence, skipped):
    pool = make_pool([1] * 100)
    entropies = np.array([one.entropy for one in fake_predict(pool.fetch(pool.keys))])
    by_entropy = pool.keys[np.argsort(-entropies)].tolist()
    assert keys(pool, 20, "learnable", competence=competence) == by_entropy[skipped : skipped + 20]
