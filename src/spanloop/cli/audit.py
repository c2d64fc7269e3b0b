"""`spanloop audit`: the training labels by doubt."""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from spanloop.api import Campaign
from spanloop.cli.printing import one_line, shown, table
from spanloop.core.phrases import counted
from spanloop.core.reporting import ConsoleReporter
from spanloop.steps.audit import DoubtedLabel

EXAMPLES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole list for programs")


def run(args: argparse.Namespace) -> None:
    found = Campaign(args.config, reporter=ConsoleReporter()).audit()
    if args.json:
        print(json.dumps(list(map(asdict, found)), indent=2))
        return
    doubtful = [label for label in found if label.doubtful]
    print(f"{len(doubtful):,} of {counted(len(found), 'training label')} are worth a second look.")
    for label in doubtful[:EXAMPLES]:
        print(f"\n{one_line(label.id, 30)}: {one_line(label.question, 90)}")
        print(f"  label: {shown(label.answers)} ({one_line(', '.join(label.annotators))})")
        print(f"  model: {shown([label.model_answer])} (doubt {label.doubt:.4f})")
    print(f"\n{_shares('annotator', found, lambda label: label.annotators)}")
    print(f"\n{_shares('batch', found, lambda label: [label.batch])}")
    if doubtful:
        print("\nNothing was changed. Review in `spanloop annotate` now shows these labels first.")


def _shares(name: str, found: list[DoubtedLabel], groups: Callable[[DoubtedLabel], list[str]]) -> str:
    """Tabulate how many of each group's labels are doubtful, the worst group first."""
    given = Counter(group for label in found for group in groups(label))
    doubtful = Counter(group for label in found if label.doubtful for group in groups(label))
    rows = [
        (
            one_line(group),
            f"{given[group]:,}",
            f"{doubtful[group]:,}",
            f"{doubtful[group] / given[group]:.0%}",
        )
        for group in sorted(given, key=lambda group: -doubtful[group] / given[group])
    ]
    return table([(name, "labels", "doubtful", "share"), *rows], text_columns=1)
