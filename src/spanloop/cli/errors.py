"""`spanloop errors`: the champion's scores by slice, and its wrong answers."""

import argparse
import json

from spanloop.api import Campaign
from spanloop.campaign.errors import Mistake
from spanloop.cli.printing import one_line, shown, table
from spanloop.core.phrases import counted

SLICES, EXAMPLES = 20, 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--by", metavar="COLUMN", help="list every slice of this column, and no other")
    parser.add_argument("--json", action="store_true", help="print all slices and mistakes for programs")


def run(args: argparse.Namespace) -> None:
    found = Campaign(args.config).errors(args.by)
    if args.json:
        print(json.dumps(found.to_dict(), indent=2))
        return
    print(
        f"Round {found.round} scores {found.f1:.1f} F1 on {counted(found.questions, 'test question')}, "
        f"and {len(found.mistakes):,} of its answers are not exactly right."
    )
    slices = found.slices if args.by else found.slices[:SLICES]
    rows = [
        (
            one_line(s.by, 24),
            one_line(s.value, 56),
            f"{s.questions:,}",
            f"{s.f1:.1f}",
            f"{s.f1_low:.0f} to {s.f1_high:.0f}",
        )
        for s in slices
    ]
    if rows:
        print(f"\n{table([('by', 'slice', 'questions', 'F1', '95% interval'), *rows], text_columns=2)}")
    if better := len(found.slices) - len(slices):
        print(f"`--by COLUMN` shows the {counted(better, 'better slice')} too.")
    for kind, count in found.kinds.items():
        print(f"\n{kind.capitalize()}: {count:,}")
        for mistake in [mistake for mistake in found.mistakes if mistake.kind == kind][:EXAMPLES]:
            print(_example(mistake))


def _example(mistake: Mistake) -> str:
    return (
        f"  {one_line(mistake.id, 30)}: {one_line(mistake.question, 90)}\n"
        f"    label: {shown(mistake.answers)}\n"
        f"    model: {shown([mistake.predicted])} ({mistake.confidence:.2f})"
    )
