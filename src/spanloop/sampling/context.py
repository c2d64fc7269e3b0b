"""`context` (Kratzwald et al. 2020): every context gets one question before any gets a second."""

import numpy as np

from spanloop.sampling.candidates import Candidates
from spanloop.sampling.pool import turns


def score(candidates: Candidates) -> np.ndarray:
    """1 for a context's first question, 1/2 for its second, and so on."""
    return 1 / (1 + candidates.asked + turns(candidates.contexts))
