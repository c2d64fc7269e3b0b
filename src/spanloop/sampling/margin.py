"""`margin`: the closer the two likeliest distinct answers are, the more a label settles."""

import numpy as np

from spanloop.core.languages import tokens
from spanloop.core.prediction import Prediction
from spanloop.sampling.candidates import Candidates


def score(candidates: Candidates) -> np.ndarray:
    return np.array([1 - _margin(prediction) for prediction in candidates.predictions])


def _margin(prediction: Prediction) -> float:
    """Spans that score alike, such as "the ward" and "ward", are not rivals."""
    best = tokens(prediction.text)
    rivals = (span.probability for span in prediction.spans[1:] if tokens(span.text) != best)
    return prediction.confidence - next(rivals, 0.0)
