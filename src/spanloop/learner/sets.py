"""Read the data that a campaign file names."""

import heapq
from collections.abc import Iterator

from spanloop.config import Config, Data
from spanloop.core.errors import InputError
from spanloop.core.example import Example, digest
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.data import Report, iter_examples


def read_data(config: Config, data: Data) -> Iterator[Example]:
    """Stream the examples that one key of the campaign file names, and say what was noticed in them."""
    report = Report()
    examples = iter_examples(config.source(data), report)
    if data.limit is not None:
        # By a hash of the id, which gives the same sample under any seed and in any order of rows.
        sample = heapq.nsmallest(data.limit, enumerate(examples), key=lambda row: digest(row[1].id))
        examples = (example for _, example in sorted(sample, key=lambda row: row[0]))
    yield from examples
    for note in report.notes():
        say(f"{', '.join(data.path)}: {note}")


def read_given_sets(config: Config) -> dict[str, list[Example]]:
    """Read the test and unseen sets that come from files, by name."""
    sets = {name: _read_labelled(config, data, name) for name, data in config.given_sets.items()}
    refuse_empty(sets)
    return sets


def refuse_empty(sets: dict[str, list[Example]]) -> None:
    for name, examples in sets.items():
        if not examples:
            raise InputError(f"The set {name} has no usable question.")


def _read_labelled(config: Config, data: Data, name: str) -> list[Example]:
    examples, files = list(read_data(config, data)), ", ".join(data.path)
    unlabelled = [example for example in examples if example.answers is None]
    if unlabelled and data.on_invalid == "refuse":
        raise InputError(
            f"The set {name} ({files}) has {counted(len(unlabelled), 'unlabelled question')}, such as "
            f"{unlabelled[0].id!r}. Give them answers, or leave them out with `on_invalid: skip`."
        )
    if unlabelled:
        say(f"{files}: Left out {counted(len(unlabelled), 'unlabelled question')}.")
    return [example for example in examples if example.answers is not None]
