"""Read the data that a campaign file names."""

import heapq
from collections.abc import Iterator
from pathlib import Path

from spanloop.config import Config, Data
from spanloop.core.addresses import is_address
from spanloop.core.errors import InputError
from spanloop.core.example import Example, digest
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.core.source import Source
from spanloop.data import ANSWERED_BY, Report, iter_examples

NO_GOLD = (
    "The pool has no answers, so the gold oracle (labels.source: oracle) has nothing to give. "
    "To ask people, set labels.source to queue or label-studio, with a budget under `stop`."
)


def read_data(config: Config, data: Data, tested_on: bool = False) -> Iterator[Example]:
    """Stream the examples that one key of the campaign file names, and say what was noticed in them.

    Data that models are `tested_on` must not hold a model's answers.
    """
    report, source = Report(), config.source(data)
    refuse_workspace_among_documents(source, config.folder)
    examples = iter_examples(source, report)
    if data.limit is not None:
        # By a hash of the id, which gives the same sample under any seed and in any order of rows.
        sample = heapq.nsmallest(data.limit, enumerate(examples), key=lambda row: digest(row[1].id))
        examples = (example for _, example in sorted(sample, key=lambda row: row[0]))
    yield from examples
    if tested_on and report.model_answers:
        raise InputError(
            f"{data} holds a model's answers (see its column {ANSWERED_BY}), and no model "
            "can be tested on those. Give answers that people wrote."
        )
    for note in report.notes():
        say(f"{data}: {note}")


def refuse_workspace_among_documents(source: Source, workspace: Path) -> None:
    """Raise if the campaign's own files would be taken for documents, and for new ones on every run."""
    for path in source.paths if source.questions is not None else ():
        if not is_address(path) and workspace.resolve().is_relative_to(Path(path).resolve()):
            raise InputError(
                f"{path} holds the campaign itself. Keep the documents in a folder of their own."
            )


def read_pool(config: Config) -> Iterator[Example]:
    """Stream the pool. Without a test file, the oracle takes the test labels from it."""
    return read_data(config, config.pool, tested_on=config.test is None and not config.labels.asks_people)


def read_given_sets(config: Config) -> dict[str, list[Example]]:
    """Read the test and unseen sets that come from files, by name."""
    sets = {name: _read_labelled(config, data, name) for name, data in config.given_sets.items()}
    refuse_empty(sets)
    return sets


def read_existing(config: Config) -> list[Example]:
    """Read the labels that the team had before the campaign."""
    if config.labels.existing is None:
        return []
    # Without a test file, a label of a held-out question would become test gold.
    rows = read_data(config, config.labels.existing, tested_on=config.test is None)
    labelled = [e for e in rows if e.answers is not None]
    if not labelled:
        raise InputError("labels.existing has no labelled question.")
    return labelled


def refuse_empty(sets: dict[str, list[Example]]) -> None:
    for name, examples in sets.items():
        if not examples:
            raise InputError(f"The set {name} has no usable question.")


def _read_labelled(config: Config, data: Data, name: str) -> list[Example]:
    examples = list(read_data(config, data, tested_on=True))
    unlabelled = [example for example in examples if example.answers is None]
    if unlabelled and data.on_invalid == "refuse":
        raise InputError(
            f"The set {name} ({data}) has {counted(len(unlabelled), 'unlabelled question')}, such as "
            f"{unlabelled[0].id!r}. Give them answers, or leave them out with `on_invalid: skip`."
        )
    if unlabelled:
        say(f"{data}: Left out {counted(len(unlabelled), 'unlabelled question')}.")
    return [example for example in examples if example.answers is not None]
