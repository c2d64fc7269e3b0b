"""`spanloop check`: read data files and report counts, repairs and faults."""

import argparse
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np

from spanloop.cli.reading import add_source_arguments, parse_source
from spanloop.core.errors import InputError
from spanloop.core.example import Example, digest
from spanloop.core.phrases import counted
from spanloop.data import Report, Source, files, iter_examples

# One text that answers so many questions, and such a share of the answered ones, may mean something else.
COMMON_ANSWERS, COMMON_SHARE = 5, 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="+",
        metavar="DATA",
        help="a file, a glob, an address, a saved datasets folder or a folder of documents",
    )
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> None:
    contexts: dict[str, set[str]] = {}
    ids: dict[str, set[str]] = {}
    problems = []
    for source in _one_by_one(parse_source(args.data, args, "skip")):
        path, report, tally = str(source), Report(), Tally()
        try:
            for example in iter_examples(source, report):
                tally.add(example)
        except InputError as error:
            problems.append(str(error))
            continue
        _describe(path, report, tally)
        contexts[path], ids[path] = tally.contexts, tally.ids
        if report.skipped:
            problems.append(f"{counted(report.skipped, 'invalid row')}. The first: {report.faults[0]}")

    for first, second in combinations(contexts, 2):
        shared, same = len(contexts[first] & contexts[second]), len(ids[first] & ids[second])
        if shared or same or len(contexts) == 2:
            print(f"{first} and {second} share {counted(shared, 'context')} and {counted(same, 'id')}.")
    if len(contexts) > 2 and sum(map(len, contexts.values())) == len(set().union(*contexts.values())):
        print("The files share no contexts.")
    if problems:
        raise InputError("\n".join(problems))


def _one_by_one(source: Source) -> list[Source]:
    """Take a source's files apart. Documents are one set together."""
    if source.questions is not None:
        return [source]
    return [replace(source, paths=(path,)) for path in files(source)]


class Tally:
    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.contexts: set[str] = set()  # their digests
        self.states: Counter[str] = Counter()
        self.answers: Counter[str] = Counter()  # The questions that each short text answers.
        self.lengths: dict[str, Counter[int]] = {
            name: Counter() for name in ("question", "context", "answer")
        }

    def add(self, example: Example) -> None:
        self.ids.add(example.id)
        state = "unlabelled" if example.answers is None else "answered" if example.answers else "unanswerable"
        self.states[state] += 1
        self.answers.update({answer.text for answer in example.answers or () if len(answer.text) <= 80})
        self.lengths["question"][len(example.question)] += 1
        self.lengths["answer"].update(len(answer.text) for answer in example.answers or ())
        if (key := digest(example.context)) not in self.contexts:
            self.contexts.add(key)
            self.lengths["context"][len(example.context)] += 1


def _describe(path: str, report: Report, tally: Tally) -> None:
    facts = {
        "format": report.format,
        "questions": f"{len(tally.ids):,}",
        "contexts": f"{len(tally.contexts):,}",
        **{state: f"{tally.states[state]:,}" for state in ("answered", "unanswerable", "unlabelled")},
        "repairs": f"{report.repairs:,}",
        **{f"{name} length": _percentiles(lengths) for name, lengths in tally.lengths.items() if lengths},
        "faults": f"{report.skipped:,}",
    }
    print(path)
    for name, value in facts.items():
        print(f"  {name:<17}{value}")
    notes = replace(report, repairs=0, skipped=0, documents=[]).notes()
    for line in (*report.faults, *report.documents, *notes, *_common_answers(tally)):
        print(f"  {line}")


def _common_answers(tally: Tally) -> list[str]:
    answered = tally.states["answered"]
    return [
        f"Warning: {text!r} answers {count:,} of the {answered:,} answered questions. "
        "If it stands for no answer, name it with --no-answer, and as `no_answer` in the campaign file."
        for text, count in tally.answers.most_common(3)
        if count >= max(COMMON_ANSWERS, COMMON_SHARE * answered)
    ]


def _percentiles(counts: Counter[int]) -> str:
    median, p90, p99, most = np.percentile(
        list(counts), [50, 90, 99, 100], weights=list(counts.values()), method="inverted_cdf"
    )
    return f"median {median:,}, p90 {p90:,}, p99 {p99:,}, max {most:,} characters"
