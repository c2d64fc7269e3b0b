"""`random`: every question is as good as any other."""

import numpy as np

from spanloop.sampling.candidates import Candidates


def score(candidates: Candidates) -> np.ndarray:
    return np.zeros(len(candidates))  # Ties keep the random order of the draw.
