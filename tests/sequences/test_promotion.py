"""The user can roll the champion back, pin it, or approve each one."""

from pathlib import Path

import pytest
from sequences.stand_in import StandInReader
from sequences.steps import exported, run, save
from sequences.texts import on_passages

from spanloop import Campaign, InputError
from spanloop.core.example import Answer, Example
from spanloop.core.prediction import Prediction, Span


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


@pytest.fixture
def skilled(quick, monkeypatch):
    """A project whose models know all answers or none: `knows(labels, question)` decides."""
    quick.knows = lambda labels, question: True

    def answer(reader, question):
        passage, cue = question.context.split(), question.question.split()[-1].strip("?")
        text = passage[passage.index(cue) + 1] if quick.knows(len(reader.learned), question) else "nonsense"
        return Prediction((Span(text, 0, 0.5),), 1.0, len(passage))

    monkeypatch.setattr(StandInReader, "answer", answer)
    save(quick, "pool", on_passages(range(0, 80, 2)))
    save(quick, "test", on_passages(range(200, 220, 2)))
    return quick.set(sampling={"strategy": "random"})


def test_the_champion_answers_a_new_test_set_before_it_can_be_replaced(skilled):
    skilled.knows = lambda labels, question: labels == 10
    assert run(skilled).champion.round == 1
    save(skilled, "test", on_passages(range(200, 240, 2)))
    status = run(skilled)
    assert (status.champion.round, status.champion.f1, status.rounds[-1].f1["test"]) == (1, 100, 0)


def test_a_better_model_that_is_refused_for_an_unseen_set_is_pointed_out(skilled):
    save(skilled, "other", other := on_passages(range(300, 320, 2)))
    unseen = {row.context for row in other}
    skilled.knows = lambda labels, question: (question.context in unseen) == (labels == 10)
    status = run(skilled.set(unseen={"other": "other.jsonl"}, stop={"target_f1": 80}))
    assert (status.champion.round, status.stop_rule) == (1, "target_f1")
    assert "on other. To serve it all the same: `spanloop promote --round 2`" in status.warnings[0]
    assert "is not the champion" in Campaign(skilled.file).status(target_f1=80).target_f1.sentence


def test_a_round_without_retracted_labels_takes_over_though_it_scores_a_little_less(skilled):
    missed = on_passages([200])[0]
    skilled.knows = lambda labels, q: (
        labels != 19 or (q.question, q.context) != (missed.question, missed.context)
    )
    run(skilled)
    skilled.ok("retract", exported(skilled)[-1]["id"])
    status = run(skilled)
    assert (status.champion.round, status.champion.f1) == (3, 95)
