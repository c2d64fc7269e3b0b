"""The sets that models are scored on: from files, or labelled by the campaign itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spanloop.config import TEST
from spanloop.example import Example, Question, digest, question_key
from spanloop.label import Label, Outcome, labelled
from spanloop.ledger import Transaction, facts, given_sets, pool
from spanloop.ledger.batches import Ask, Batch, all_batches
from spanloop.ledger.rounds import Predictions, Score
from spanloop.reader.evaluation import question_scores, summarise
from spanloop.reader.metrics import coverage_at_precision, resampled_means


@dataclass(frozen=True)
class EvaluationSet:
    name: str
    identity: str  # Changes with the questions: models must then answer anew.
    version: str  # Changes with the labels: stored answers are then scored anew.
    size: int  # Labelled questions.
    # Ledger id -> labels, for a set that the campaign had labelled. Open questions have none yet.
    gold: Mapping[int, Sequence[Label]] | None = None

    def questions(self, db: Transaction) -> list[Question]:
        """Open ones included, so that a late label can be scored without the model."""
        if self.gold is None:
            return [example.without_answers() for example in self.examples(db)]
        return list(pool.fetch(db, self.gold).values())

    def examples(self, db: Transaction) -> list[Example]:
        if self.gold is None:
            return given_sets.examples(db, self.name)
        return [labelled(q, self.gold[i]) for i, q in pool.fetch(db, self.gold).items() if self.gold[i]]


def identity_of(examples: Sequence[Example]) -> str:
    """The order of a file's rows does not matter."""
    return digest(*sorted(map(question_key, examples)))


def describe_file_set(examples: Sequence[Example], identity: str) -> dict[str, Any]:
    """What the ledger notes of a set that came from files."""
    version = digest(*sorted((question_key(example), example.gold_texts) for example in examples))
    return {"identity": identity, "version": version, "size": len(examples)}


def evaluation_sets(
    from_files: Mapping[str, dict[str, Any]],
    batches: Sequence[Batch],
    asks: Sequence[Ask],
    outcomes: Mapping[int, Outcome],
) -> dict[str, EvaluationSet]:
    """The test set first. It is absent until it has a label."""
    sets = {name: EvaluationSet(name, **noted) for name, noted in from_files.items()}
    for name, own in held_out(batches, TEST in from_files).items():
        asked = {batch.id for batch in own if batch.closed_at}
        gold = {ask.question_id: outcomes[ask.question_id].gold for ask in asks if ask.batch_id in asked}
        if size := sum(map(bool, gold.values())):
            identity = digest("batches", *sorted({ask.batch_id for ask in asks} & asked))
            version = digest(*(label.id for labels in gold.values() for label in labels))
            sets[name] = EvaluationSet(name, identity, version, size, gold)
    return dict(sorted(sets.items(), key=lambda item: item[0] != TEST))


def held_out(batches: Sequence[Batch], test_file: bool) -> dict[str, list[Batch]]:
    """The batches that are test data, by set. Once there is a test file, the holdout is training data."""
    holdout = {} if test_file else {TEST: [batch for batch in batches if batch.role == "test"]}
    return holdout | {batch.details["set"]: [batch] for batch in batches if batch.role == "probe"}


def hold_test_data(db: Transaction, by_context: bool) -> None:
    """Mark in the pool all that must not be trained on. Call it whenever a set changes."""
    sets = held_out(all_batches(db), TEST in (facts.get(db, "sets") or {}))
    batches = [batch for own in sets.values() for batch in own]
    # A probe of questions about passages that were trained on cannot take those passages away.
    alone = [batch.id for batch in batches if batch.details.get("known_passages")]
    pool.hold(db, by_context, [batch.id for batch in batches if batch.id not in alone], alone)


def score(examples: Sequence[Example], predictions: Predictions) -> Score:
    # In a fixed order, so that every round sees the same resamples.
    keyed = sorted(((str(question_key(example)), example) for example in examples), key=lambda pair: pair[0])
    ordered = [example for _, example in keyed]
    answers, confidences = zip(*(predictions[key] for key, _ in keyed), strict=True)
    scores = question_scores(ordered, answers)
    coverage = coverage_at_precision(np.array(confidences), scores[:, 0] > 0)
    resamples = resampled_means(scores[:, 1], [example.context for example in ordered])
    return Score(summarise(ordered, scores) | {"coverage": coverage}, resamples.round(4).tolist())
