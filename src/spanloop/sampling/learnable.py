"""`learnable`: questions that the model is unsure of, but not lost on."""

import numpy as np

from spanloop.sampling.candidates import Candidates


def score(candidates: Candidates) -> np.ndarray:
    entropy = np.array([prediction.entropy for prediction in candidates.predictions])
    rank = entropy.argsort(kind="stable").argsort() / len(entropy)
    return 1 - np.abs(rank - 0.65)
