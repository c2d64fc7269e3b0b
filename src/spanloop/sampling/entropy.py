"""`entropy` (Kratzwald et al. 2020): the mean entropy of the start and the end distribution."""

import numpy as np

from spanloop.sampling.candidates import Candidates


def score(candidates: Candidates) -> np.ndarray:
    return np.array([prediction.entropy for prediction in candidates.predictions])
