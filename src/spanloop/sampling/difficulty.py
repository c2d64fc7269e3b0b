"""`difficulty` (Kratzwald et al. 2020): a question is easy if its first three words get the same answer."""

from dataclasses import replace

import numpy as np

from spanloop.sampling.candidates import Candidates

WORDS = 3


def score(candidates: Candidates) -> np.ndarray:
    """1 for a hard question, 0 for an easy one."""
    stubs = [replace(one, question=" ".join(one.question.split()[:WORDS])) for one in candidates.questions]
    pairs = zip(candidates.predictions, candidates.predict(stubs), strict=True)
    return np.array([whole.text != stub.text for whole, stub in pairs], dtype=float)
