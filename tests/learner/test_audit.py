import json

import pytest
from campaigns import POOL

from spanloop import Campaign
from spanloop.core.label import Entry
from spanloop.labels import review
from spanloop.learner import cross_check
from spanloop.ledger import labels


@pytest.fixture
def audited(project, monkeypatch):
    """A campaign of 20 labels, and the passages that each of the audit's models learned and judged."""
    project.set(sampling={"strategy": "random", "batch": 20}).ok("run")
    folds, fit, weigh = [], cross_check.fit, cross_check.label_probabilities

    def noted_fit(spec, examples, **options):
        folds.append([{example.context for example in examples}])
        return fit(spec, examples, **options)

    def noted_weighing(reader, examples):
        folds[-1].append({example.context for example in examples})
        return weigh(reader, examples)

    monkeypatch.setattr(cross_check, "fit", noted_fit)
    monkeypatch.setattr(cross_check, "label_probabilities", noted_weighing)
    return project, folds


def test_each_label_is_judged_by_a_model_that_has_not_seen_its_passage(audited):
    project, folds = audited
    found = json.loads(project.ok("audit", "--json"))
    doubts = [label["doubt"] for label in found]
    assert doubts == sorted(doubts, reverse=True) and len(set(doubts)) == 20
    assert {label["id"] for label in found} <= {example.id for example in POOL}
    assert len(folds) == 3 and all(learned.isdisjoint(judged) for learned, judged in folds)

    assert "oracle         20         4    20%" in project.ok("audit")
    assert len(folds) == 3 and project.status()["state"] == "stopped"


def test_review_shows_the_doubtful_first_until_a_person_has_decided(audited):
    project, _ = audited
    top = Campaign(project.file).audit()[:4]
    with project.open() as campaign, campaign.ledger.write() as db:
        entries = review.listing(db, "Ann").entries
        assert [(e.name, e.model_answer.text) for e in entries[:4]] == [(t.id, t.model_answer) for t in top]
        assert [entry.status for entry in entries[3:5]] == ["doubtful", "answered"]
        labels.add(db, Entry(entries[0].id, "Ann", "review"))
        assert review.listing(db, "Ann").entries[0].name == top[1].id


def test_too_few_labels_are_refused(quick):
    quick.set(stop={"max_labels": 5}).ok("run")
    assert "9 training labels or more" in quick.refused("audit")
