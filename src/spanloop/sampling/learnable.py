"""`learnable`: the questions that the model is least sure of, short of those that it is lost on."""

import numpy as np

from spanloop.sampling.candidates import Candidates

UNKNOWN_F1 = 50


def score(candidates: Candidates) -> np.ndarray:
    """The entropy's rank, from 0 to 1; but 0 for the highest ranks, the more of them the weaker the model."""
    entropy = np.array([prediction.entropy for prediction in candidates.predictions])
    rank = (entropy.argsort(kind="stable").argsort() + 0.5) / len(entropy)
    f1 = UNKNOWN_F1 if candidates.competence is None else candidates.competence
    lost = (1 - f1 / 100) / 2  # Half of the share that it gets wrong.
    return np.where(rank > 1 - lost, 0.0, rank)
