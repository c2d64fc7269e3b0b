"""Does the champion do worse on new questions than on the test set?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spanloop.champion import SHOWN
from spanloop.evaluation_sets import score
from spanloop.example import Example
from spanloop.ledger.rounds import Predictions

Answered = tuple[Sequence[Example], Predictions]


def compare(test: Answered, new: Answered) -> tuple[bool, str]:
    """Whether it is worse beyond noise, and a sentence."""
    # Against several gold answers F1 is higher, which would make any set with just one look harder.
    before, now = (score([_one_answer(e) for e in examples], answers) for examples, answers in (test, new))
    error = SHOWN * float(np.hypot(np.std(before.resamples), np.std(now.resamples)))
    worse = before.f1 - now.f1 > error
    found = (
        f"the champion scores {now.f1:.1f} F1 on {len(new[0]):,} of them and {before.f1:.1f} on the test set "
        f"(noise ± {error:.1f})"
    )
    return worse, f"New questions {'reopen the campaign' if worse else 'give no reason to go on'}: {found}."


def _one_answer(example: Example) -> Example:
    return replace(example, answers=(example.answers or ())[:1], aliases=())
