"""Read a campaign file's data for a simulation, keeping test data out of the pool as a campaign does."""

import numpy as np

from spanloop.config import TEST, Config
from spanloop.console import say
from spanloop.errors import InputError
from spanloop.example import Example, passage_key, question_key
from spanloop.holdout import draw_holdout, draw_questions
from spanloop.intake import read, read_labelled
from spanloop.phrases import counted
from spanloop.roi.budget import MAX_HOLDOUT
from spanloop.study.arm import Data


def read_gold(config: Config) -> Data:
    tests = {name: read_labelled(config, data, f"The set {name}") for name, data in config.given_sets.items()}
    if empty := next((name for name, examples in tests.items() if not examples), None):
        raise InputError(f"The set {empty} has no usable question.")
    labelled = (example for example in read(config, config.pool) if example.answers is not None)
    pool = list({question_key(example): example for example in labelled}.values())
    if not pool:
        raise InputError("The pool has no answers, and `compare` needs them to stand in for people.")

    free = _without_test_data(config, pool, tests)
    if free and TEST not in tests:
        tests = {TEST: _hold_out(config, free), **tests}
        say(f"Holding out {counted(len(tests[TEST]), 'question')} as the test set.")
        free = _without_test_data(config, free, tests)
    if not free:
        raise InputError("Every question of the pool is test data, or shares its context with some.")
    left_out = f" ({len(pool) - len(free):,} more overlap the test sets)" if len(free) < len(pool) else ""
    say(f"Pool: {counted(len(free), 'question')} to choose from{left_out}.")
    return Data(free, tests)


def _without_test_data(config: Config, pool: list[Example], tests: dict[str, list[Example]]) -> list[Example]:
    def key(example: Example) -> int:
        return passage_key(example.context) if config.holdout.by == "context" else question_key(example)

    held = {key(example) for examples in tests.values() for example in examples}
    return [example for example in pool if key(example) not in held]


def _hold_out(config: Config, pool: list[Example]) -> list[Example]:
    places, passages = np.arange(len(pool)), np.array([passage_key(example.context) for example in pool])
    size = config.holdout.size or min(MAX_HOLDOUT, len(pool) // 5)
    if config.holdout.by == "question":
        chosen = draw_questions(places, size)
    else:
        chosen = draw_holdout(places, passages, size, len(np.unique(passages)) // 5, used=())
    if not chosen:
        raise InputError("The pool is too small to hold a test set out of it. Give a labelled `test` file.")
    return [pool[place] for place in sorted(chosen)]
