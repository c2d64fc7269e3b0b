"""A pool and a model for testing strategies, without torch."""

import numpy as np

from spanloop.core.example import Question, digest
from spanloop.core.prediction import Prediction, Span
from spanloop.sampling import Pool


def make_pool(sizes, asked=None, wording="what about the item {}".format, fetched=None):
    """Context i has sizes[i] questions. Keys have gaps, as a ledger's do."""
    contexts = np.repeat(np.arange(len(sizes)), sizes)

    def fetch(keys):
        if fetched is not None:
            fetched.extend(keys)
        return [Question(str(key), wording(key // 7), f"context {contexts[key // 7]}") for key in keys]

    return Pool(7 * np.arange(len(contexts)), contexts, asked or {}, fetch)


def fake_predict(questions):
    """Arbitrary predictions, but the same for the same text."""
    predictions = []
    for question in questions:
        rng = np.random.default_rng(int(digest(question.question, question.context), 16))
        chances = np.sort(rng.dirichlet(np.ones(4)))[::-1]
        texts = rng.permutation(["red", "green", "blue"]).tolist()
        spans = tuple(Span(text, 0, float(chance)) for text, chance in zip(texts, chances, strict=False))
        predictions.append(Prediction(spans, float(-chances @ np.log(chances)), 100))
    return predictions
