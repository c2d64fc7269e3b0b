"""Judge every label by a model that has seen neither it nor its passage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spanloop.core.example import Example, passage_key
from spanloop.core.prediction import Span
from spanloop.core.reporting import progress_bar
from spanloop.core.spec import Spec
from spanloop.learner.fit import fit
from spanloop.reader.cache import ReaderCache
from spanloop.reader.inference import label_probabilities, predict

FOLDS = 3
# A model that is trained hard is sure of its mistakes too, and would find good labels impossible.
BLEND = 0.6


def cross_check(
    spec: Spec, examples: Sequence[Example], device: str, cache: ReaderCache
) -> list[tuple[float, Span]]:
    """Give each example's doubt, which is one less its label's probability, and the model's own answer."""
    if spec.recipe.blends:
        spec = replace(spec, recipe=replace(spec.recipe, blends=(BLEND,)))
    passages, places = np.unique([passage_key(example.context) for example in examples], return_inverse=True)
    folds = (places if len(passages) >= FOLDS else np.arange(len(examples))) % FOLDS
    results: dict[int, tuple[float, Span]] = {}
    for fold in range(FOLDS):
        rows = np.flatnonzero(folds == fold).tolist()
        judged, others = (
            [examples[i] for i in rows],
            [examples[i] for i in np.flatnonzero(folds != fold).tolist()],
        )
        with progress_bar(f"Audit: model {fold + 1} of {FOLDS}") as progress:
            fitted = fit(spec, others, device=device, cache=cache, progress=progress)
        with fitted.reader as reader:
            probabilities = label_probabilities(reader, judged)
            answers = predict(reader, [example.without_answers() for example in judged], exact=False)
        for row, probability, answer in zip(rows, probabilities, answers, strict=True):
            results[row] = (max(1 - probability, 0), answer.spans[0])
    return [results[row] for row in range(len(examples))]
