"""One arm on a tiny BERT."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from spanloop.core.recipe import Recipe
from spanloop.core.spec import EdaSettings, Training
from spanloop.demo.sample import clinic_notes
from spanloop.learner import fit
from spanloop.study.arm import Arm, GoldData
from spanloop.study.models import SharedModels
from spanloop.study.record import read_rounds
from spanloop.study.simulation import simulate

POOL = clinic_notes(12, seed=0)
DATA = GoldData(POOL, {"test": clinic_notes(4, seed=1)}, len(POOL))


def trained(arm, **settings):
    return replace(arm, training=replace(arm.training, **settings))


@pytest.fixture
def arm(tiny_model):
    return Arm(
        Training(str(tiny_model), Recipe(epochs=2, learning_rate=0.01)), "entropy", (8, 16, 24), device="cpu"
    )


@pytest.fixture
def trainings(monkeypatch):
    """The examples and variants of each training."""
    calls, train = [], fit.train

    def spy(reader, examples, recipe, **options):
        calls.append((examples, options["variants"]))
        return train(reader, examples, recipe, **options)

    monkeypatch.setattr(fit, "train", spy)
    return calls


@pytest.mark.parametrize("warm", [False, True])
def test_an_interrupted_arm_resumes_to_the_same_rounds(arm, tmp_path, trainings, warm):
    arm = trained(arm, warm=warm)
    whole = list(simulate(arm, DATA, 0, tmp_path / "whole.json"))
    assert [one.labels for one in whole] == [8, 16, 24]
    assert len({place for one in whole for place in one.picks}) == 24
    assert whole[1].f1 != whole[2].f1

    path = tmp_path / "cut.json"
    list(islice(simulate(arm, DATA, 0, path), 2))
    assert list(simulate(arm, DATA, 0, path)) == whole[2:]
    assert read_rounds(path) == whole
    trainings.clear()
    assert list(simulate(arm, DATA, 0, path)) == trainings == []


def test_arms_share_the_first_round_of_their_seed(arm, tmp_path):
    def rounds(strategy, seed):
        own = replace(arm, strategy=strategy, goals=(8, 16))
        return list(simulate(own, DATA, seed, tmp_path / f"{strategy}{seed}.json"))

    entropy, random = rounds("entropy", 0), rounds("random", 0)
    assert entropy[0] == random[0] != rounds("random", 1)[0]
    assert set(entropy[1].picks) != set(random[1].picks)


def test_a_shared_first_round_is_trained_once_and_changes_no_result(arm, tmp_path, trainings):
    arm = replace(arm, goals=(8, 16))
    slower = trained(arm, recipe=Recipe(epochs=2, learning_rate=0.001))
    jobs = [(trained(arm, warm=True), 0), (replace(trained(arm, warm=True), strategy="margin"), 0), (arm, 0)]
    jobs += [(arm, 1), (slower, 1)]

    def run(name, shared):
        trainings.clear()
        paths = [tmp_path / f"{name}{number}.json" for number in range(len(jobs))]
        runs = [
            list(simulate(own, DATA, seed, path, shared=shared))
            for (own, seed), path in zip(jobs, paths, strict=True)
        ]
        return runs, len(trainings)

    alone, together = run("alone", None), run("together", SharedModels())
    assert together[0] == alone[0]
    assert (alone[1], together[1]) == (10, 8)


def test_a_checkpoint_that_answers_is_scored_first_and_chooses_the_first_batch(arm, tiny_reader, tmp_path):
    arm = replace(trained(arm, checkpoint=str(tiny_reader)), goals=(8,))
    entropy = list(simulate(arm, DATA, 0, tmp_path / "entropy.json"))
    random = list(simulate(replace(arm, strategy="random"), DATA, 0, tmp_path / "random.json"))
    assert [one.labels for one in entropy] == [0, 8]
    assert set(entropy[1].picks) != set(random[1].picks)


def test_an_arm_ends_when_its_caps_are_full(arm, tmp_path):
    rounds = list(simulate(replace(arm, per_context=2, max_contexts=5), DATA, 0, tmp_path / "arm.json"))
    assert [one.labels for one in rounds] == [8, 10]
    contexts = Counter(DATA.pool[place].context for one in rounds for place in one.picks)
    assert list(contexts.values()) == [2] * 5


def test_eda_variants_are_trained_on_but_not_counted(arm, tmp_path, trainings):
    arm = replace(trained(arm, eda=EdaSettings(n_aug=2, operations=("swap",))), goals=(8,))
    assert [one.labels for one in simulate(arm, DATA, 0, tmp_path / "arm.json")] == [8]
    assert [(len(examples), len(variants)) for examples, variants in trainings] == [(8, 16)]


@pytest.mark.servers
def test_a_simulation_runs_on_a_bare_host():
    absent = "prefect", "mlflow", "pydantic", "sqlalchemy", "nltk"
    code = f"import sys; sys.modules.update(dict.fromkeys({absent})); import spanloop.study.simulation"
    subprocess.run([sys.executable, "-c", code], check=True)
