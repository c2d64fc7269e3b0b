"""What a run makes of new, changed and faulty files."""

from dataclasses import replace

import pytest
from campaigns import POOL, TEST
from invented import buy_batch
from sqlalchemy import func, select

from spanloop.campaign.decision import decide
from spanloop.data import write_examples
from spanloop.demo.sample import clinic_notes, referral_letters
from spanloop.ledger import given_sets, pool, schema


@pytest.fixture
def files(unstarted):
    return unstarted.set(tracking=False)


def take_in(project):
    return project.ok("run", "--rounds", 0)


def questions(project, asked=False):
    with project.open() as campaign, campaign.ledger.read() as db:
        ids = [ask.question_id for ask in campaign.state().labels.asks] if asked else pool.free(db)[0]
        return {question.id: question for question in pool.fetch(db, ids).values()}


def dump(project):
    with project.open() as campaign, campaign.ledger.read() as db:
        tables = {name: db.execute(select(table)).all() for name, table in schema.metadata.tables.items()}
    tables["facts"] = [row for row in tables["facts"] if row.name != "fault"]
    return tables


def count(project, table):
    with project.open() as campaign, campaign.ledger.read() as db:
        return db.scalar(select(func.count()).select_from(table))


def edited(examples):
    return [replace(example, context=example.context + " Seen again in May.") for example in examples]


def test_each_context_is_stored_once(files):
    take_in(files)
    assert count(files, schema.contexts) == 48
    assert list(questions(files).values()) == [example.without_answers() for example in POOL]


@pytest.mark.parametrize(("by", "left_out"), [("context", 4), ("question", 2)])
def test_pool_questions_that_a_test_set_shares_are_left_out_and_counted(files, by, left_out):
    note = [replace(e, id=f"copy-{e.id}", context=e.context.upper() + " \n", answers=()) for e in POOL[:2]]
    files.write("news.jsonl", note)
    files.write("pool.jsonl", [*POOL[:4], *POOL[20:]])
    assert f"Left out {left_out} pool questions" in take_in(
        files.set(unseen={"news": "news.jsonl"}, holdout={"by": by})
    )
    assert len(questions(files)) == len(POOL) - 16 - left_out
    take_in(files.set(unseen={"news": "test.jsonl"}))
    assert len(questions(files)) == len(POOL) - 16


def test_a_pool_that_is_all_test_data_says_so(files):
    take_in(files.set(test="pool.jsonl"))
    assert "overlaps a test set" in decide(files.state()).sentence


def test_a_new_file_adds_its_questions_and_repeats_none(files):
    files.set(pool="pool*.jsonl")
    with files.open() as campaign:
        buy_batch(campaign)
    new = clinic_notes(2, seed=7)
    files.write("pool2.jsonl", [*new, *(replace(example, id=f"again-{example.id}") for example in POOL)])
    assert files.status()["reason"] == "The data files are new or have changed."
    assert f"{len(new)} new" in take_in(files)
    assert len(questions(files)) == len(POOL) + len(new) - 10


def test_an_edited_passage_updates_its_unasked_questions_and_labels_keep_their_text(files):
    with files.open() as campaign:
        buy_batch(campaign)
    asked = questions(files, asked=True)
    files.write("pool.jsonl", edited(POOL[:-1]))
    take_in(files)
    assert questions(files, asked=True) == asked
    assert questions(files) == {e.id: e.without_answers() for e in edited(POOL[:-1]) if e.id not in asked}


def test_without_ids_an_edited_passage_still_repeats_no_question(files):
    def write(examples):
        rows = (f'"{e.question}","{e.context}","{e.answers[0].text}"\n' for e in examples)
        (files.folder / "pool.csv").write_text("question,context,answer\n" + "".join(rows))

    write(POOL)
    with files.set(pool="pool.csv").open() as campaign:
        buy_batch(campaign)
    write(edited(POOL))
    take_in(files)
    assert len(questions(files)) == len(POOL) - 10
    assert all(question.context.endswith("in May.") for question in questions(files).values())


def test_renumbered_questions_are_not_new(files):
    take_in(files)
    files.write("pool.jsonl", [replace(example, id=f"x{example.id}") for example in POOL])
    assert "new" not in take_in(files)
    assert list(questions(files)) == [f"x{example.id}" for example in POOL]


def test_questions_that_trade_ids_are_all_kept(files):
    take_in(files)
    shifted = [
        replace(example, id=other.id) for example, other in zip(POOL, POOL[1:] + POOL[:1], strict=True)
    ]
    files.write("pool.jsonl", shifted)
    take_in(files)
    assert questions(files) == {example.id: example.without_answers() for example in shifted}


def test_a_new_file_that_uses_the_old_ids_again_loses_no_question(files):
    with files.open() as campaign:
        buy_batch(campaign)
    asked = questions(files, asked=True)
    letters = [replace(new, id=old.id) for new, old in zip(referral_letters(60, seed=0), POOL, strict=False)]
    for _ in range(2):
        files.write("pool.jsonl", letters)
        take_in(files)
        assert questions(files, asked=True) == asked
        assert [question.context for question in questions(files).values()] == [e.context for e in letters]


def test_a_refused_file_leaves_the_ledger_unchanged(files, monkeypatch):
    monkeypatch.setattr("spanloop.steps.intake.CHUNK", 10)
    take_in(files)
    before = dump(files)
    with files.write("pool.jsonl", edited(POOL)).open("a") as file:
        file.write('{"id": "bad", "question": "Who?", "context": "No one.", "answer": "Ada"}\n')
    assert "'bad'" in files.set(labels={"cost_per_label": 2}).refused("run")
    assert dump(files) == before


def test_a_campaign_that_asks_people_stores_no_gold_answer(files):
    take_in(files)
    assert count(files, schema.gold) == len(POOL)
    take_in(files.set(labels={"source": "queue"}))
    assert count(files, schema.gold) == 0


def test_the_oracle_needs_answers_and_so_does_a_test_set(files):
    files.write("pool.jsonl", POOL, labelled=False)
    assert "labels.source" in files.refused("run")
    files.write("pool.jsonl", POOL)
    files.write("test.jsonl", TEST, labelled=False)
    assert "unlabelled" in files.refused("run")


def test_a_limit_draws_the_same_sample_under_any_seed_and_order(files):
    def sample():
        take_in(files)
        with files.open() as campaign, campaign.ledger.read() as db:
            return {example.id for example in given_sets.examples(db, "test")}

    files.set(test={"path": "test.jsonl", "limit": 10})
    first = sample()
    write_examples(files.folder / "test.jsonl", TEST[::-1])
    files.set(seed=9)
    assert sample() == first != {example.id for example in TEST[:10]}
    assert len(first) == 10


def test_status_works_where_the_files_are_gone(files):
    take_in(files)
    (files.folder / "pool.jsonl").unlink()
    result = files.call("status")
    assert (result.code, "pool.jsonl" in result.err) == (0, True)
    assert "pool.jsonl" in files.refused("run")
