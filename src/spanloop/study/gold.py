"""Read a campaign file's data for a simulation, and split it as a campaign does."""

from collections.abc import Iterator, Mapping

import numpy as np

from spanloop.config import Config, Holdout
from spanloop.core.errors import InputError
from spanloop.core.example import TEST, Example, passage_key
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.learner.documents import Documents, document_of
from spanloop.learner.sets import read_data, read_given_sets
from spanloop.learner.split import draw_holdout, first_copies, overlapping_test_data
from spanloop.study.arm import GoldData


def read_gold(config: Config) -> GoldData:
    tests = read_given_sets(config)
    pool = list(
        first_copies(
            e for e in read_data(config, config.pool, tested_on=config.test is None) if e.answers is not None
        )
    )
    if not pool:
        raise InputError("The pool has no answers, and `compare` needs them to stand in for people.")

    holdout = config.holdout
    _documents(holdout, pool).check_column(holdout, tests.get(TEST, ()))
    free = _without_test_data(holdout, pool, tests, list(tests) if holdout.names_documents else [])
    pool_at_start = len(free)
    if free and TEST not in tests:
        held_out, by_document = _hold_out(holdout, free)
        tests = {TEST: held_out, **tests}
        say(f"Holding out {counted(len(tests[TEST]), 'question')} as the test set.")
        free = _without_test_data(holdout, free, tests, [TEST] if by_document else [])
    if not free:
        raise InputError("Every question of the pool is test data, or shares its context with some.")
    left_out = f" ({len(pool) - len(free):,} more overlap the test sets)" if len(free) < len(pool) else ""
    say(f"Pool: {counted(len(free), 'question')} to choose from{left_out}.")
    return GoldData(free, tests, pool_at_start, config.language)


def _without_test_data(
    holdout: Holdout, pool: list[Example], tests: Mapping[str, list[Example]], with_documents: list[str]
) -> list[Example]:
    """Leave out what overlaps the sets. Those named in `with_documents` take their whole documents along."""
    numbers = {context: number for number, context in enumerate(dict.fromkeys(e.context for e in pool))}

    def questions_on(wanted: list[int]) -> Iterator[tuple[int, int, str]]:
        chosen = set(wanted)
        return (
            (i, numbers[e.context], e.question) for i, e in enumerate(pool) if numbers[e.context] in chosen
        )

    test_examples = [example for examples in tests.values() for example in examples]
    held = overlapping_test_data(holdout.unit, test_examples, enumerate(numbers), questions_on)
    names = (document_of(example, holdout) for name in with_documents for example in tests[name])
    held |= _documents(holdout, pool).questions_with((), names)
    return [example for place, example in enumerate(pool) if place not in held]


def _documents(holdout: Holdout, pool: list[Example]) -> Documents:
    return Documents((i, name) for i, example in enumerate(pool) if (name := document_of(example, holdout)))


def _hold_out(holdout: Holdout, pool: list[Example]) -> tuple[list[Example], bool]:
    """Draw a test set, and say whether that was by document."""
    size, documents = holdout.size or holdout.default_size(len(pool)), _documents(holdout, pool)
    places, passages = np.arange(len(pool)), np.array([passage_key(example.context) for example in pool])
    by_document = documents.are_held_out(holdout, places, passages)
    groups = documents.groups(places, passages) if by_document else passages
    chosen = draw_holdout(holdout.unit, places, groups, size)
    if not chosen:
        raise InputError("The pool is too small to hold a test set out of it. Give a labelled `test` file.")
    return [pool[place] for place in sorted(chosen)], by_document
