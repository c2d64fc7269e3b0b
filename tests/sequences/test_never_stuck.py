"""A run makes progress, or names what it waits for."""

from sequences.steps import label, run

from spanloop import Campaign


def retract_the_test_set(project):
    """Have Ann label the test set and Bo a batch, and withdraw her labels. Returns her questions."""
    test_questions = Campaign(project.file).pending()
    for person in ("ann", "bo"):
        label(project, person)
        run(project)
    project.ok("retract", "--annotator", "ann")
    return test_questions


def test_a_retracted_test_set_is_labelled_again_and_no_second_one_is_bought(quick):
    run(quick.set(test=None, labels={"source": "queue"}, stop={"max_labels": 90}))
    test_questions = retract_the_test_set(quick)
    status = run(quick)
    assert (status.state, "test set" in status.reason) == ("waiting_for_labels", True)
    assert set(test_questions) <= set(Campaign(quick.file).pending())
    label(quick, "cy")
    status = run(quick)
    assert (status.test_labels, status.champion.round) == (len(test_questions), 2)


def test_a_test_set_that_is_retracted_without_budget_waits_for_a_larger_one(quick):
    run(quick.set(test=None, labels={"source": "queue"}, holdout={"size": 10}))
    test_questions = retract_the_test_set(quick)
    status = run(quick)
    assert (status.stop_rule, "test set has no labels" in status.warnings[0]) == ("max_labels", True)
    run(quick.set(stop={"max_labels": 50}))
    assert Campaign(quick.file).pending() == test_questions


def test_a_lower_overlap_holds_for_the_open_batch(quick):
    run(quick.set(labels={"source": "queue", "overlap": 0.2}, stop={"max_labels": 40}))
    label(quick, "ann")
    status = run(quick)
    assert (status.pending, status.rounds) == (2, [])
    assert "Another person" in status.reason
    assert [row.labels for row in run(quick.set(labels={"overlap": 0})).rounds] == [10]


def test_status_shows_why_the_last_run_failed_until_one_gets_further(quick):
    run(quick, 1)
    pool = quick.folder / "pool.jsonl"
    whole = pool.read_text()
    pool.write_text(whole + '{"id": "x", "question": \n')
    quick.refused("run")
    assert "pool.jsonl" in quick.status()["fault"]
    pool.write_text(whole)
    assert run(quick).fault is None
