"""From a campaign file to arms and data."""

from dataclasses import replace

import pytest
from campaigns import POOL, TEST

from spanloop import InputError
from spanloop.config import load_config
from spanloop.study.plan import Study, arm_configs


def plan(project, strategies=("random",), arms=None, seeds=2, **options):
    config = load_config(project.file)
    return Study(config, arm_configs(config, strategies, arms or {}), seeds, **options)


def test_random_is_the_baseline_and_one_reference_serves_all_seeds(unstarted):
    study = plan(unstarted, ["entropy", "random"])
    assert study.jobs() == [("random", 0), ("entropy", 0), ("whole pool", 0), ("random", 1), ("entropy", 1)]
    assert study.arms["whole pool"].goals == (len(study.data.pool),)
    assert list(plan(unstarted, labels=[50, 10**6]).arms) == ["random"]  # Its last round is the reference.


@pytest.mark.parametrize(("own", "rival"), [("default", "learnable"), ("margin", "margin")])
def test_without_arms_random_meets_another_strategy(unstarted, own, rival):
    study = plan(unstarted.set(sampling={"strategy": own}), [], reference=False)
    assert [arm.strategy for arm in study.arms.values()] == ["random", rival]


def test_an_arm_that_bears_a_strategys_name_uses_that_strategy(unstarted):
    assert next(iter(plan(unstarted, ["entropy", "Random"]).arms.values())).strategy == "random"
    with pytest.raises(InputError, match=r"sampling\.strategy=margin"):
        plan(unstarted, arms={"margin": {"model": {"epochs": 3}}})


def test_rounds_follow_each_arms_batch_to_the_same_budget(unstarted):
    arms = {"wide": {"sampling": {"batch": 15}}}
    assert [arm.goals for arm in plan(unstarted, arms=arms, reference=False).arms.values()] == [
        (10, 20),
        (15, 20),
    ]
    assert plan(unstarted.set(stop=None), arms=arms).arms["wide"].goals == (15, 30, 45, 50)


def test_no_passage_of_a_test_set_stays_in_the_pool(unstarted):
    unstarted.write("other.jsonl", [replace(POOL[0], question="Why?", context=POOL[0].context + " ")])
    unstarted.write("pool.jsonl", [*POOL, replace(TEST[0], id="copy")])
    pool = plan(unstarted.set(unseen={"other": "other.jsonl"})).data.pool
    assert {e.context for e in pool} == {e.context for e in POOL} - {POOL[0].context}
    by_question = plan(unstarted.set(holdout={"by": "question"})).data.pool
    assert [e.id for e in by_question] == [e.id for e in POOL]


def test_of_a_repeated_question_the_first_copy_is_kept(unstarted):
    unstarted.write("pool.jsonl", [*POOL, replace(POOL[0], id="again", answers=())])
    assert plan(unstarted).data.pool == POOL


def test_without_a_test_file_a_fifth_of_the_contexts_is_held_out_whatever_the_seed(unstarted):
    data = plan(unstarted.set(test=None)).data
    held = {example.context for example in data.tests["test"]}
    assert len(held) == 8
    assert held.isdisjoint(example.context for example in data.pool)
    assert plan(unstarted.set(seed=5)).data == data


def test_results_are_kept_for_the_same_settings_data_and_code_only(unstarted, tmp_path, monkeypatch):
    code = tmp_path / "mine.py"
    code.write_text("def score(candidates): return candidates.keys")
    monkeypatch.syspath_prepend(tmp_path)

    def record():
        return plan(unstarted, ["mine:score"]).record("mine:score", 0)

    records = [record()]
    unstarted.set(model={"device": "cpu"}, labels={"cost_per_label": 2})
    assert record() == records[0]
    for change in (
        lambda: unstarted.set(model={"epochs": 3}),
        lambda: unstarted.write("test.jsonl", TEST[1:]),
        lambda: code.write_text("def score(candidates): return -candidates.keys"),
    ):
        change()
        records.append(record())
    assert len(set(records)) == 4
