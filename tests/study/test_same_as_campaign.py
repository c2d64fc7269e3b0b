"""An arm of `compare` is the campaign with the same settings, in memory."""

from dataclasses import replace
from statistics import fmean

import pytest
from campaigns import POOL

from spanloop.core.example import Answer
from spanloop.demo.sample import referral_letters
from spanloop.ledger import pool
from spanloop.study.plan import open_study
from spanloop.study.record import read_rounds
from spanloop.study.running import run_arm

CASES = {
    "entropy": {"sampling": {"strategy": "entropy"}},
    "context from a cold start": {"sampling": {"strategy": "context", "per_context": 2}},
    "warm with EDA": {"model": {"retrain": "warm"}, "augment": {"eda": {"operations": ["swap"], "n_aug": 2}}},
    "held out": {
        "test": None,
        "holdout": {"size": 20},
        "sampling": {"batch": "5%"},
        "stop": {"max_labels": 50},
    },
}


@pytest.mark.parametrize("answers", [False, True], ids=["cold", "answering"])
@pytest.mark.parametrize("case", CASES)
def test_an_arm_and_a_campaign_buy_the_same_labels_and_reach_the_same_scores(
    project, tiny_reader, case, answers
):
    repeats = [replace(e, id=f"again-{e.id}", answers=(Answer(e.context[:4], 0),)) for e in POOL]
    project.write("pool.jsonl", [*POOL, *repeats])
    project.write("letters.jsonl", referral_letters(4, seed=0))
    project.set(seed=3, unseen={"letters": "letters.jsonl"}, stop={"max_labels": 30})
    project.set(model={"epochs": 4, "learning_rate": 3e-3}).set(**CASES[case])
    if answers:
        project.set(model={"name": str(tiny_reader)})
    project.ok("run")
    state = project.state()
    with project.open() as campaign, campaign.ledger.read() as db:
        names = pool.fetch(db, (ask.question_id for ask in state.labels.asks))
    bought = [
        [names[ask.question_id].id for ask in state.labels.asks if ask.batch_id == batch.id]
        for batch in state.labels.training_batches
    ]

    study = open_study(str(project.file), [], {"same": {}}, seeds=1, labels=[], reference=False)
    run_arm(study, "same", 3)
    # In a simulation the test labels are free, so that with a holdout it goes on for longer.
    simulated = read_rounds(study.record("same", 3))[: len(state.curve.points)]
    assert len(bought) >= 3
    assert [[study.data.pool[place].id for place in one.picks] for one in simulated if one.picks] == bought
    assert [{name: fmean(f1) for name, f1 in one.f1.items()} for one in simulated] == [
        pytest.approx({name: score.f1 for name, score in point.scores.items()}, abs=1e-3)
        for point in state.curve.points
    ]
    assert len({point.f1 for point in state.curve.points}) > 1
