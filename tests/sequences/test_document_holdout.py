"""Test sets that take whole documents, and batches that take a document's questions together."""

from collections import Counter
from dataclasses import replace

import pytest
from campaigns import POOL

from spanloop.config import load_config
from spanloop.data import write_examples
from spanloop.ledger import pool
from spanloop.study.gold import read_gold

NUMBER = {context: number for number, context in enumerate(dict.fromkeys(e.context for e in POOL))}


def in_documents(count, examples=POOL):
    return [replace(e, document=f"file {NUMBER[e.context] % count}") for e in examples]


@pytest.fixture
def campaign(quick):
    return quick.set(test=None, holdout={"size": 12}, stop={"max_labels": 32}, champion={"refit": False})


def split(project, count):
    """The documents of the test questions, and those of the questions that may be trained on."""
    with project.open() as opened, opened.ledger.read() as db:
        state = opened.state()
        trainable = pool.fetch(db, [*pool.free(db)[0], *state.labels.training]).values()
        tested = state.curve.sets["test"].examples(db)
    return [{NUMBER[one.context] % count for one in side} for side in (tested, trainable)]


def test_the_default_holds_out_whole_documents_as_compare_does(campaign):
    campaign.write("pool.jsonl", in_documents(20))
    assert "5 questions of 4 documents" in campaign.set(holdout={"size": 5}).ok("run")
    tested, trainable = split(campaign, 20)
    assert (len(tested), len(trainable), tested & trainable) == (4, 16, set())
    gold = read_gold(load_config(campaign.file))
    assert {NUMBER[e.context] % 20 for e in gold.tests["test"]} == tested
    assert {NUMBER[e.context] % 20 for e in gold.pool} == trainable

    campaign.set(holdout={"by": "context"}).ok("run", "--rounds", 0)
    assert split(campaign, 20)[1] & tested


def test_a_new_passage_of_a_test_document_is_left_out(campaign):
    campaign.write("pool.jsonl", in_documents(20, [e for e in POOL if NUMBER[e.context] < 20]))
    campaign.ok("run")
    campaign.write("pool.jsonl", in_documents(20))
    campaign.ok("run", "--rounds", 0)
    tested, trainable = split(campaign, 20)
    assert tested.isdisjoint(trainable)


def test_few_documents_are_held_out_only_on_request(campaign):
    campaign.write("pool.jsonl", in_documents(4))
    assert "five documents" in campaign.set(holdout={"by": "document"}).refused("run")
    campaign.set(holdout={"by": None}).ok("run")
    assert split(campaign, 4)[1] == {0, 1, 2, 3}


def test_a_column_of_the_users_names_the_documents(campaign):
    products = {e.id: {"Product": f"Drill {NUMBER[e.context] % 10}"} for e in POOL}
    write_examples(campaign.folder / "pool.jsonl", POOL, products)
    assert "none of the pool's own columns" in campaign.set(holdout={"by": {"column": "shop"}}).refused("run")
    campaign.set(holdout={"by": {"column": "product"}}).ok("run")
    tested, trainable = split(campaign, 10)
    assert (len(tested), len(trainable), tested & trainable) == (2, 8, set())
    assert "{column: NAME}" in campaign.set(holdout={"by": "product"}).refused("status")


def test_a_test_set_that_was_drawn_by_context_keeps_its_pool_and_its_scores(campaign):
    campaign.write("pool.jsonl", in_documents(20))
    campaign.set(holdout={"by": "context"}).ok("run")
    before = campaign.status()
    campaign.set(holdout={"by": None}).ok("run")
    assert campaign.status() == before


def test_a_test_files_names_count_only_on_request(quick):
    quick.write("pool.jsonl", in_documents(20, [e for e in POOL if NUMBER[e.context] > 0]))
    quick.write("test.jsonl", in_documents(20, [e for e in POOL if NUMBER[e.context] == 0]))
    quick.ok("run", "--rounds", 0)
    assert "test_data" not in quick.status()["left_out"]
    quick.set(holdout={"by": "document"}).ok("run", "--rounds", 0)
    assert quick.status()["left_out"]["test_data"] == sum(NUMBER[e.context] == 20 for e in POOL)


@pytest.mark.parametrize(("together", "passages"), [(None, {4}), (False, set(range(10, 21)))])
def test_people_get_a_documents_questions_together(quick, together, passages):
    (quick.folder / "files").mkdir()
    for context, number in NUMBER.items():
        (quick.folder / f"files/{number}.txt").write_text(context)
    quick.set(pool={"documents": "files", "questions": ["Who?", "When?", "Where?", "Why?", "How?"]})
    quick.set(labels={"source": "queue"}, sampling={"batch": 20, "together": together}).ok("run")
    assert len(Counter(ask.passage for ask in quick.state().labels.asks)) in passages


def test_a_misspelt_column_releases_nothing(campaign):
    campaign.write("pool.jsonl", in_documents(20))
    campaign.ok("run")
    held = campaign.status()["left_out"]
    assert "none of the pool's own columns" in campaign.set(holdout={"by": {"column": "titel"}}).refused(
        "run"
    )
    assert campaign.status()["left_out"] == held


def test_a_test_set_grows_within_its_own_documents(campaign):
    campaign.write("pool.jsonl", in_documents(20))
    campaign.ok("run")
    before = split(campaign, 20)
    campaign.set(holdout={"size": 25}, stop={"max_labels": 45}).ok("run")
    assert campaign.status()["test_labels"] == 25 and split(campaign, 20) == before


def test_a_forgotten_document_does_not_return_with_a_new_question(quick):
    (quick.folder / "files").mkdir()
    for context, number in NUMBER.items():
        (quick.folder / f"files/{number}.txt").write_text(context)
    quick.set(
        pool={"documents": "files", "questions": {"a": "Who?", "b": "When?"}}, labels={"source": "queue"}
    )
    quick.ok("run")
    assert "stays, since other questions" in quick.ok("forget", "4.txt#a")
    assert "Erased 2 questions" in quick.ok("forget", "3.txt")
    quick.set(pool={"questions": {"a": "Who?", "b": "When?", "c": "Where?"}}).ok("run")
    with quick.open() as opened, opened.ledger.read() as db:
        stored = {NUMBER.get(text) for _, text in pool.passages(db)}
    assert 3 not in stored and 4 in stored
