"""Random sequences of all that users do to a campaign, checked after every step.

SPANLOOP_SEQUENCES and SPANLOOP_SEQUENCE_SEED make it a longer run, and another one.
"""

import os
import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice

import pytest
import yaml
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine
from queues import said
from sequences.stand_in import Crash, StandInReader, StandIns
from sequences.texts import FORMS, on_passages, write_rows

from spanloop import Campaign, InputError, Reporter
from spanloop.campaign import checkpoints, open_campaign
from spanloop.core.evaluation import question_scores
from spanloop.core.example import question_key
from spanloop.core.reporting import reporting_to
from spanloop.labels.queue import Queue
from spanloop.labels.retraction import retract
from spanloop.ledger import given_sets, pool
from spanloop.steps.forget import forget
from spanloop.steps.promote import pin, unpin

STEPS = 60
PEOPLE = st.sampled_from(["ann", "bo", "cy"])
FILES = st.sampled_from(["pool", "pool", "test", "unseen", "existing"])
IDS = st.sampled_from(["numbers", "names", None])
PLACE = st.integers(0, 60)
SETTINGS = {
    "stop.max_labels": [4, 10, 16, 30, 60],
    "stop.max_cost": [None, None, 3.5, 9.1, 25],
    "stop.probe": [0, 4],
    "labels.source": ["queue", "queue", "oracle"],
    "labels.overlap": [0, 0.5],
    "labels.cost_per_label": [0.3, 1],
    "labels.cost_per_hour": [None, 20],
    "labels.deadline": [None, "0s"],
    "labels.existing": [None, "existing.jsonl"],
    "holdout.by": ["context", "context", "question"],
    "holdout.size": [None, 3, 6],
    "sampling.batch": [3, 6],
    "model.name": ["cold", "answering"],
    "model.retrain": ["restart", "warm"],
    "champion.promotion": [None, None, "manual"],
    "test": [None, "test.jsonl"],
    "unseen.other": [None, "unseen.jsonl"],
}
# What a run may be refused for. Each names something that the user can change.
REFUSALS = ("No test set can be held out", "would take all of the budget", "has no usable question")


class CampaignMachine(RuleBasedStateMachine):
    def __init__(self, folder, stand_ins, steps):
        super().__init__()
        self.folder, self.stand_ins, self.steps = folder, stand_ins, steps
        stand_ins.on_training, stand_ins.serials = self.check_training, count(1)
        self.new_passages, self.clock = count(100), count(10**9)
        self.files, self.ids = {}, {}
        self.rows = {}  # By question and context: every row that was ever written.
        self.on_screens = {}  # By person: the cards that the page has given them.
        self.erased = {}  # By passage and question: the keys of the copies that the ledger had then.
        self.before = None

    @initialize(
        chosen=st.fixed_dictionaries({key: st.sampled_from(v) for key, v in SETTINGS.items()}), ids=IDS
    )
    def start(self, chosen, ids):
        self.settings = chosen | {"pool": "pool.jsonl", "tracking": False, "labels.min_done": 0.5}
        for name, passages in {
            "pool": range(16),
            "test": (15, 20, 21),
            "unseen": (22,),
            "existing": (0, 23),
        }.items():
            self.write(name, on_passages(passages), ids)
        self.change(("stop.probe", chosen["stop.probe"]))
        self.campaign = Campaign(self.folder)
        self.run(None, None)

    # The files

    def write(self, name, rows, ids):
        self.files[name], self.ids[name] = rows, ids
        self.rows |= {(row.question, row.context): row for row in rows}
        write_rows(self.folder / f"{name}.jsonl", rows, ids)
        os.utime(self.folder / f"{name}.jsonl", (next(self.clock),) * 2)

    @rule(name=FILES, place=PLACE, form=st.sampled_from(FORMS))
    def edit_a_passage(self, name, place, form):
        rows = self.files[name]
        passage = rows[place % len(rows)].passage
        self.write(name, [replace(r, form=form) if r.passage == passage else r for r in rows], self.ids[name])

    @rule(name=FILES, keep=st.integers(1, 20), whole_again=st.booleans())
    def truncate(self, name, keep, whole_again):
        rows = self.files[name]
        self.write(name, rows[:keep], self.ids[name])
        if whole_again:
            self.run(None, None)
            self.write(name, rows, self.ids[name])

    @rule(name=FILES, place=PLACE, ids=IDS)
    def renumber(self, name, place, ids):
        rows = self.files[name]
        self.write(name, rows[place % len(rows) :] + rows[: place % len(rows)], ids)

    @rule(name=FILES, passages=st.integers(1, 8), keep_old=st.booleans())
    def add_or_replace(self, name, passages, keep_old):
        new = on_passages(islice(self.new_passages, passages))
        self.write(name, [*(self.files[name][:40] if keep_old else ()), *new], self.ids[name])

    @rule(name=FILES, place=PLACE, form=st.sampled_from(FORMS))
    def copy_from_the_pool(self, name, place, form):
        row = replace(self.files["pool"][place % len(self.files["pool"])], form=form)
        if not any((row.passage, row.asks) == (other.passage, other.asks) for other in self.files[name]):
            self.write(name, [*self.files[name], row], self.ids[name])

    @rule(setting=st.sampled_from([(key, value) for key, values in SETTINGS.items() for value in values]))
    def change(self, setting):
        self.settings[setting[0]] = setting[1]
        nested = {}
        for key, value in self.settings.items():
            section, _, name = key.rpartition(".")
            if value is not None:
                (nested.setdefault(section, {}) if section else nested)[name] = value
        (self.folder / "spanloop.yaml").write_text(yaml.safe_dump(nested))

    @rule()
    def lose_the_models(self):
        shutil.rmtree(self.folder / "workspace" / "models", ignore_errors=True)

    @rule(number=st.none() | st.integers(0, 4))
    def promote(self, number):
        with self.open() as campaign, suppress(InputError):
            unpin(campaign) if number is None else pin(campaign, number)
            assert number is None or campaign.state().curve.champion.number == number

    # Runs

    @rule(rounds=st.sampled_from([None, None, 0, 1]), crash_at=st.none() | st.integers(1, 25))
    def run(self, rounds, crash_at):
        self.stand_ins.commits, self.stand_ins.crash_at = 0, crash_at
        try:
            status = self.campaign.run(rounds)
        except Crash:
            return
        except InputError as error:
            assert any(reason in str(error) for reason in REFUSALS), error
            assert self.campaign.status().fault == str(error)
            return
        finally:
            self.stand_ins.commits, self.stand_ins.crash_at = 0, None
        note(f"{status.state}: {status.reason}")
        assert status.fault is None
        if rounds is None:
            assert status.state != "ready"
            assert status.state == "stopped" or self.campaign.pending()
        self.check_the_pool(status)

    @rule(person=PEOPLE)
    def label_all_and_run(self, person):
        self.submit(person, self.campaign.pending(person), ["right"] * 200)
        self.run(None, None)

    # Labels

    def submit(self, person, questions, kinds):
        answers = {}
        for question, kind in zip(questions, kinds, strict=False):
            right = self.rows[question.question, question.context].answer
            answers[question.id] = {"right": right, "none": None, "skip": "[skip]", "flag": "[bad question]"}[
                kind
            ]
        if not answers:
            return
        submitted = self.campaign.submit(answers, person)
        assert sum(vars(submitted).values()) == len(answers)
        with self.open() as campaign, campaign.ledger.read() as db:
            labels = campaign.state().labels
            for name, answer in answers.items():
                question_id = pool.find(db, name)
                kept = [
                    *labels.current.get(question_id, ()),
                    *(e for e in labels.surplus if e.question_id == question_id),
                ]
                texts = {
                    label.answers[0].text if label.answers else None
                    for label in kept
                    if label.kind == "answer"
                }
                assert answer in texts or answer.startswith("["), "A label is lost."

    @rule(
        person=PEOPLE,
        kinds=st.lists(st.sampled_from(["right", "right", "none", "skip", "flag"]), min_size=1, max_size=6),
    )
    def label_some(self, person, kinds):
        self.submit(person, self.campaign.pending(person), kinds)

    @precondition(lambda self: self.asked)
    @rule(person=PEOPLE, place=PLACE, kind=st.sampled_from(["right", "none"]))
    def correct_or_answer_late(self, person, place, kind):
        self.submit(person, [self.asked[place % len(self.asked)]], [kind])

    @rule(person=PEOPLE)
    def open_the_page(self, person):
        with self.open() as campaign:
            self.on_screens[person] = Queue(campaign).take(person).cards

    @precondition(lambda self: any(self.on_screens.values()))
    @rule(place=PLACE, seconds=st.sampled_from([2, 500]), undo=st.booleans())
    def answer_on_the_page(self, place, seconds, undo):
        people = [person for person, cards in self.on_screens.items() if cards]
        person = people[place % len(people)]
        card = self.on_screens[person].pop(0)
        with self.open() as campaign:
            queue = Queue(campaign)
            try:
                queue.submit(person, said(card, seconds=seconds, span=None))
            except InputError:
                row = self.rows[card.question, card.context]
                assert (row.passage, row.asks) in self.erased
                return
            if undo:
                queue.undo(person, card.id)

    @precondition(lambda self: self.before and self.before.labels.history)
    @rule(place=PLACE, whole_person=st.booleans())
    def retract(self, place, whole_person):
        history = self.before.labels.history
        names = [] if whole_person or not self.asked else [self.asked[place % len(self.asked)].id]
        with self.open() as campaign:
            retract(campaign, names, None if names else history[place % len(history)].annotator)

    @rule(place=PLACE, asked=st.booleans())
    def forget(self, place, asked):
        with self.open() as campaign:
            with campaign.ledger.read() as db:
                stored = self.stored(db)
                tests = [e for name in campaign.state().facts.sets for e in given_sets.examples(db, name)]
            among = self.asked if asked else [*stored.values(), *tests]
            if not among:
                return
            question = among[place % len(among)]
            key = question_key(question)
            try:
                assert (
                    forget(campaign, [pool.spare_name(pool.file_name(question.id, key), key)]).questions == 1
                )
            except InputError as error:
                assert "empty" in str(error)
                return
            with campaign.ledger.read() as db:
                left = {question_key(other) for other in self.stored(db).values()}
        assert left == {question_key(other) for other in stored.values()} - {key}
        self.erased.setdefault(self.meaning(question), set()).update(
            map(question_key, [*stored.values(), *tests])
        )

    # What must hold

    asked = ()

    def open(self):
        return open_campaign(self.campaign.file)

    def stored(self, db):
        return pool.fetch(db, [row.id for row in pool.stored(db)])

    def meaning(self, question):
        row = self.rows[question.question, question.context]
        return row.passage, row.asks

    def test_data(self, db, state):
        """What may not be trained on, as pairs of passage and question."""
        tests = [e for name in state.facts.sets for e in given_sets.all_so_far(db, name)]
        alone = []
        for batch in state.labels.batches:
            if batch.role == "probe" or (batch.role == "test" and "test" not in state.facts.sets):
                questions = pool.fetch(
                    db, [ask.question_id for ask in state.labels.asks if ask.batch_id == batch.id]
                )
                (alone if batch.role == "probe" and batch.details.known_passages else tests).extend(
                    questions.values()
                )
        taken = {self.meaning(question) for question in [*tests, *alone]}
        if state.config.holdout.by == "context":
            taken |= {(self.meaning(question)[0], asks) for question in tests for asks in (0, 1)}
        return taken

    def check_training(self, examples):
        with self.open() as campaign, campaign.ledger.read() as db:
            assert not {self.meaning(example) for example in examples} & self.test_data(db, campaign.state())

    def check_the_pool(self, status):
        """Every distinct question of the files is in the pool, or is counted for a true reason."""
        with self.open() as campaign, campaign.ledger.read() as db:
            rows, stored, held = pool.stored(db), self.stored(db), pool.held(db)
            test_data = self.test_data(db, campaign.state())
        in_files = {question_key(row): row for row in self.files["pool"]}
        assert {row.key for row in rows if not row.asked} <= in_files.keys()
        missing = [row for key, row in in_files.items() if key not in map(question_key, stored.values())]
        asked = {self.meaning(stored[row.id]) for row in rows if row.asked and row.id in stored}
        assert all(self.meaning(row) in asked or self.meaning(row) in self.erased for row in missing)
        assert len(missing) == status.left_out.get("forgotten", 0) + status.left_out.get("edits_of_asked", 0)
        assert {
            i for i, question in stored.items() if self.meaning(question) in test_data
        } == held & stored.keys()
        for question in stored.values():  # An erased question does not come back.
            if self.meaning(question) in self.erased and not self.was_cut(question):
                assert question_key(question) in self.erased[self.meaning(question)]

    def was_cut(self, question):
        """A cut takes more than one word, so without an id it makes another question."""
        passage = self.meaning(question)[0]
        return any((row.passage, row.form) == (passage, "cut") for row in self.rows.values())

    @invariant()
    def all_is_well(self):
        next(self.steps)
        with self.open() as campaign, campaign.ledger.read() as db:
            state = campaign.state()
            self.asked = list(pool.fetch(db, [ask.question_id for ask in state.labels.asks]).values())
            self.check_labels(state)
            if state.curve.champion_point and not state.split_is_stale:
                self.check_the_champion(db, state)
        self.before = state

    def check_labels(self, state):
        history, spent, stop = state.labels.history, state.budget.spent, state.config.stop
        undone = {label.replaces for label in history if label.kind == "undo"}
        paid = [
            label
            for label in history
            if label.kind == "answer"
            and label.source not in ("review", "existing")
            and label.id not in undone
        ]
        assert spent.labels == len({(label.question_id, label.annotator) for label in paid})
        assert len(set(map(question_key, self.asked))) == len(self.asked)
        erased = {ask.question_id for ask in state.labels.asks if ask.erased}
        assert erased.isdisjoint(state.labels.current)
        if self.before:
            kept = [label for label in self.before.labels.history if label.question_id not in erased]
            assert set(kept) <= set(history)
            assert spent.labels <= max(stop.max_labels, self.before.budget.spent.labels)
            if stop.max_cost is not None:
                assert spent.total <= max(stop.max_cost, self.before.budget.spent.total) + 1e-4

    def check_the_champion(self, db, state):
        with suppress(FileNotFoundError):
            reader = StandInReader.load(checkpoints.folder(state.config, state.curve.champion))
            examples = state.curve.sets["test"].examples(db)
            f1 = question_scores(examples, [reader.answer(example).text for example in examples])[:, 1].mean()
            assert state.curve.champion_point.f1 == pytest.approx(f1)
            learned = {self.rows[question, context] for question, context in reader.learned}
            assert not {(row.passage, row.asks) for row in learned} & self.test_data(db, state)
            assert {question_key(row) for row in learned} <= set(map(question_key, self.asked))


def test_no_sequence_loses_a_label_leaks_test_data_passes_a_limit_or_gets_stuck(tmp_path, monkeypatch):
    monkeypatch.delenv("SPANLOOP_LEDGER", raising=False)
    stand_ins, folder, steps = StandIns(monkeypatch), tmp_path / "campaign", count()

    @seed(int(os.environ.get("SPANLOOP_SEQUENCE_SEED", 0)))
    def machine():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return CampaignMachine(folder, stand_ins, steps)

    options = settings(
        max_examples=int(os.environ.get("SPANLOOP_SEQUENCES", 8)),
        stateful_step_count=STEPS,
        phases=[Phase.generate],  # Shrinking would take many minutes.
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    try:
        with reporting_to(Reporter()):
            run_machine(machine, settings=options)
    finally:
        print(f"{next(steps):,} steps")
