"""The user can roll the champion back, pin it, or approve each one."""

from pathlib import Path

import pytest
from sequences.steps import run, save
from sequences.texts import on_passages

from spanloop import Campaign, InputError
from spanloop.core.example import Answer, Example


@pytest.fixture
def project(quick):
    # No stand-in can answer these, so no round is shown worse than another.
    quick.write("test.jsonl", [Example("1", "Why?", "Nobody knows.", (Answer("knows", 7),))])
    save(quick, "pool", on_passages(range(0, 80, 2)))
    return quick.set(stop={"max_labels": 30, "probe": 4})


def saved_rounds(project):
    return sorted(int(path.name.split("-")[1]) for path in project.folder.glob("workspace/models/*/round-*"))


def test_a_roll_back_needs_no_training_and_holds_until_it_is_released(project):
    assert (run(project).champion.round, saved_rounds(project)) == (3, [2, 3])
    assert "training it again" not in project.ok("promote", "--round", 2)
    status = run(project.set(stop={"max_labels": 40}))
    assert (status.champion.round, Campaign(project.file).champion().round) == (2, 2)
    assert status.warnings == [
        "Round 2 is pinned as the champion. `spanloop promote --auto` would serve round 4."
    ]
    assert [row.promotion.startswith("Promoted") for row in status.rounds] == [True, True, True, False]
    assert "Round 4 is the champion" in project.ok("promote", "--auto")
    assert (run(project).warnings, saved_rounds(project)) == ([], [2, 4])


def test_an_older_round_is_trained_again_and_scored_on_todays_test_set(project):
    run(project)
    save(project, "test", on_passages([200]))
    run(project)
    said = project.ok("promote", "--round", 1)
    assert "training it again" in said and "Round 1 is the champion, with F1" in said
    assert Path(run(project).champion.path).name.startswith("round-1-")


def test_a_pin_does_not_keep_a_model_that_learned_an_erased_question(project):
    run(project.set(stop={"max_labels": 80}, sampling={"batch": 80}))
    project.ok("promote", "--round", 1)
    project.ok("forget", "p0-0")
    assert "now erased or test data" in project.refused("promote", "--round", 1)
    assert "The rounds are: 1." in project.refused("promote", "--round", 7)
    assert "The pin has ended" in project.call("run").err
    assert run(project).champion.round == 2


def test_manual_promotion_serves_nothing_that_the_user_has_not_named(project):
    status = run(project.set(champion={"promotion": "manual"}), 2)
    assert (status.champion, status.warnings) == (None, ["Round 2 waits for `spanloop promote --round 2`."])
    with pytest.raises(InputError, match="Round 2 waits"):
        Campaign(project.file).champion()
    project.ok("promote", "--round", 2)
    assert run(project).champion.round == 2
    assert "Set it to auto first" in project.refused("promote", "--auto")
    assert run(project.set(champion={"promotion": "auto"})).champion.round == 3
