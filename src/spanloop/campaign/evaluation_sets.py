"""The sets that models are scored on: from files, or labelled by the campaign itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spanloop.campaign.labels import LabelState
from spanloop.campaign.thresholds import tally
from spanloop.core.evaluation import question_scores, summarise
from spanloop.core.example import TEST, Example, Question, digest, question_key
from spanloop.core.label import Label, labelled
from spanloop.core.metrics import coverage_at_precision, resampled_means
from spanloop.ledger import Transaction, given_sets, pool
from spanloop.ledger.batches import Batch, Details, ProbeDetails, of_kind
from spanloop.ledger.facts import FileSet
from spanloop.ledger.rounds import Predictions, Score


@dataclass(frozen=True)
class EvaluationSet:
    name: str
    identity: str  # Changes with the questions: models must then answer anew.
    version: str  # Changes with the labels and the language: stored answers are then scored anew.
    size: int  # Labelled questions.
    # Ledger id -> labels, for a set that the campaign had labelled. Open questions have none yet.
    gold: Mapping[int, Sequence[Label]] | None = None

    @property
    def is_from_files(self) -> bool:
        return self.gold is None

    def questions(self, db: Transaction) -> list[Question]:
        """Read all its questions. Open ones are answered too, so that a late label needs no model."""
        if self.gold is None:
            return [example.without_answers() for example in self.examples(db)]
        return list(pool.fetch(db, self.gold).values())

    def examples(self, db: Transaction) -> list[Example]:
        """Read its labelled questions."""
        if self.gold is None:
            return given_sets.examples(db, self.name)
        own = pool.user_columns(db, self.gold)
        return [
            replace(labelled(question, self.gold[i]), columns=own.get(i))
            for i, question in pool.fetch(db, self.gold).items()
            if self.gold[i]
        ]


def identity_of(examples: Sequence[Example]) -> str:
    """Digest a set's questions, in any order."""
    return digest(*sorted(map(question_key, examples)))


def file_set(examples: Sequence[Example], identity: str) -> FileSet:
    """Describe a set that came from files, for the ledger."""
    version = digest(*sorted((question_key(example), example.gold_texts) for example in examples))
    return FileSet(identity, version, len(examples))


def evaluation_sets(
    from_files: Mapping[str, FileSet], labels: LabelState, language: str | None
) -> dict[str, EvaluationSet]:
    """Collect the sets by name, the test set first. One that the campaign buys is absent until labelled."""
    sets = {name: EvaluationSet(name, s.identity, s.version, s.size) for name, s in from_files.items()}
    for name, set_batches in held_out(labels.batches, TEST in from_files).items():
        closed = {batch.id for batch in set_batches if batch.closed_at}
        asks = [ask for ask in labels.asks if ask.batch_id in closed]
        gold = {ask.question_id: labels.outcomes[ask.question_id].gold for ask in asks}
        if size := sum(map(bool, gold.values())):
            identity = digest("batches", *sorted({ask.batch_id for ask in asks}))
            version = digest(*(label.id for of_question in gold.values() for label in of_question))
            sets[name] = EvaluationSet(name, identity, version, size, gold)
    if language:
        sets = {name: replace(one, version=digest(one.version, language)) for name, one in sets.items()}
    return dict(sorted(sets.items(), key=lambda item: item[0] != TEST))


def held_out(batches: Sequence[Batch[Details]], test_file: bool) -> dict[str, list[Batch[Details]]]:
    """Group the batches that are test data by set. Once there is a test file, the holdout is trained on."""
    sets = {} if test_file else {TEST: [batch for batch in batches if batch.role == "test"]}
    for probe in of_kind(batches, ProbeDetails):
        sets[probe.details.set] = [probe]
    return sets


def score(examples: Sequence[Example], predictions: Predictions, language: str | None = None) -> Score:
    """Score a model's answers against a set's labels."""
    # In a fixed order, so that every round sees the same resamples.
    keyed = sorted(((str(question_key(example)), example) for example in examples), key=lambda pair: pair[0])
    ordered = [example for _, example in keyed]
    answers, confidences = zip(*(predictions[key] for key, _ in keyed), strict=True)
    scores = question_scores(ordered, answers, language)
    spans = np.array([answer != "" for answer in answers])  # An abstention is no answer, however right.
    coverage = float(spans.mean()) * coverage_at_precision(np.array(confidences)[spans], scores[spans, 0] > 0)
    counts = tally(answers, confidences, scores[:, 0] > 0)
    resamples = resampled_means(scores[:, 1], [example.context for example in ordered])
    return Score(summarise(ordered, scores) | {"coverage": coverage}, resamples.round(4).tolist(), counts)
