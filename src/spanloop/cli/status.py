"""`spanloop status`: where the campaign stands, and what to do next."""

import argparse
import json

from spanloop.api import Campaign
from spanloop.campaign.decision import ranged
from spanloop.campaign.status import RoundStatus, SetStatus, Status
from spanloop.cli.printing import table
from spanloop.core.evaluation import both_kinds
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, money
from spanloop.core.reporting import ConsoleReporter, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print it for programs")
    parser.add_argument("--target-f1", type=float, metavar="F1", help="what would this test score cost?")
    parser.add_argument("--budget", type=float, metavar="AMOUNT", help="what would this much more money buy?")


def run(args: argparse.Namespace) -> None:
    campaign = Campaign(args.config, reporter=ConsoleReporter())
    status = campaign.status(target_f1=args.target_f1, budget=args.budget)
    if status.fault:
        warn(f"A fault keeps the campaign from going on: {status.fault}")
    if args.json:
        print(json.dumps(status.to_dict(), indent=2))
    else:
        print("\n\n".join(filter(None, _paragraphs(status))))


def _paragraphs(status: Status) -> list[str | None]:
    return [
        "\n".join(_overview(status)),
        _table(status.rounds, status.currency) if status.rounds else None,
        _unanswerable(status.rounds[-1]) if status.rounds else None,
        "\n".join(_verdict(name, verdict) for name, verdict in status.verdicts.items()),
        status.champion.sentence if status.champion else None,
        status.student.sentence if status.student else None,
        status.assistant.sentence if status.assistant else None,
        "\n".join(estimate.sentence for estimate in (status.target_f1, status.budget) if estimate),
        "\n".join(status.warnings),
        f"{status.reason}\n{status.next}",
    ]


def _overview(status: Status) -> list[str]:
    cost = money(status.cost, status.currency)
    items = [f"{item} {amount:,.2f}" for item, amount in (status.cost_items or {}).items() if amount]
    left = f" and {status.pool:,} left in the pool" if status.pool else ""
    lines = [
        f"{status.name}: {status.state.replace('_', ' ')}",
        f"Labels: {status.labels:,}, with {counted(status.pending, 'question')} open{left}",
        f"Cost: {cost} ({', '.join(items)})" if items else f"Cost: {cost}",
    ]
    if status.seconds_per_label:
        lines.append(f"Pace: {status.seconds_per_label:.0f} seconds a label")
    if agreed := status.agreement:
        lines.append(
            f"Agreement: F1 {agreed.f1:.1f}, exact {agreed.em:.1f}, "
            f"on {counted(agreed.questions, 'question')} that two people answered"
        )
    return lines


def _table(rounds: list[RoundStatus], currency: str) -> str:
    columns = [
        ["round", *(str(row.round) for row in rounds)],
        ["labels", *(f"{row.labels:,}" for row in rounds)],
    ]
    if rounds[-1].cost is not None:
        columns.append([currency, *(f"{row.cost:,.2f}" for row in rounds)])
    tests = [row.scores[TEST] for row in rounds]
    columns.append(["F1 test", *(f"{test['f1']:.1f}" for test in tests)])
    columns.append(["95% interval", *(f"{test['f1_low']:.1f} to {test['f1_high']:.1f}" for test in tests)])
    columns.append(["EM test", *(f"{test['em']:.1f}" for test in tests)])
    for name in dict.fromkeys(name for row in rounds for name in row.f1 if name != TEST):
        columns.append([f"F1 {name}", *(f"{row.f1[name]:.1f}" if name in row.f1 else "" for row in rounds)])
    return table(list(zip(*columns, strict=True)))


def _unanswerable(last: RoundStatus) -> str:
    return "\n".join(
        f"{name}: {both_kinds(score)}"
        for name, score in last.scores.items()
        if "f1_answerable" in score and name != TEST  # The champion's sentence has those of the test set.
    )


def _verdict(name: str, verdict: SetStatus) -> str:
    if verdict.gain_per_100 is None:
        return f"{name}: no forecast."
    line = f"{name}: 100 more labels should add {ranged(verdict.gain_per_100)}"
    if verdict.saturated_at is not None:
        return f"{line}; saturated at {counted(verdict.saturated_at, 'label')}."
    chance = verdict.saturation_probability
    return f"{line}." if chance is None else f"{line}; {chance:.0%} likely to be saturated."
