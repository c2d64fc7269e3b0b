"""`spanloop status`: where the campaign stands, and what to do next."""

import argparse
import json
from dataclasses import asdict
from typing import Any

from spanloop.campaign import Campaign
from spanloop.config import TEST
from spanloop.console import warn
from spanloop.errors import InputError
from spanloop.phrases import counted, money
from spanloop.roi.curve import Forecast
from spanloop.roi.decision import ranged
from spanloop.roi.estimates import cost_of_target, gain_of_budget
from spanloop.status import summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print it for programs")
    parser.add_argument("--target-f1", type=float, metavar="F1", help="what would this test score cost?")
    parser.add_argument("--budget", type=float, metavar="AMOUNT", help="what would this much more money buy?")


def run(args: argparse.Namespace) -> None:
    with Campaign.open(args.config, create=False) as campaign:
        try:
            state = campaign.state(look_at_files=True)
        except InputError as error:  # The ledger can be read where the data files are not.
            state = campaign.state()
            if "files" not in state.facts:
                raise
            warn(f"{error}. The next run needs it.")
    if fault := state.facts.get("fault"):
        warn(f"The last scheduled run failed: {fault}")
    report = summary(state)
    if args.target_f1 is not None:
        report["target_f1"] = asdict(cost_of_target(state, args.target_f1))
    if args.budget is not None:
        report["budget"] = asdict(gain_of_budget(state, args.budget))
    print(json.dumps(report, indent=2) if args.json else "\n\n".join(filter(None, _paragraphs(report))))


def _paragraphs(report: dict[str, Any]) -> list[str]:
    return [
        "\n".join(_overview(report)),
        _table(report["rounds"], report["currency"]),
        _unanswerable(report["rounds"]),
        "\n".join(_verdict(name, verdict) for name, verdict in report["verdicts"].items()),
        (report["champion"] or {}).get("sentence", ""),
        "\n".join(report[key]["sentence"] for key in ("target_f1", "budget") if key in report),
        f"{report['reason']}\n{report['next']}",
    ]


def _overview(report: dict[str, Any]) -> list[str]:
    cost = money(report["cost"], report["currency"])
    items = [f"{item} {amount:,.2f}" for item, amount in (report["cost_items"] or {}).items() if amount]
    left = f" and {report['pool']:,} left in the pool" if report["pool"] else ""
    lines = [
        f"{report['name']}: {report['state'].replace('_', ' ')}",
        f"Labels: {report['labels']:,}, with {counted(report['pending'], 'question')} open{left}",
        f"Cost: {cost}" + (f" ({', '.join(items)})" if items else ""),
    ]
    if report["seconds_per_label"]:
        lines.append(f"Pace: {report['seconds_per_label']:.0f} seconds a label")
    if agreed := report["agreement"]:
        lines.append(
            f"Agreement: F1 {agreed['f1']:.1f}, exact {agreed['em']:.1f}, "
            f"on {counted(agreed['questions'], 'question')} that two people answered"
        )
    return lines


def _table(rounds: list[dict[str, Any]], currency: str) -> str:
    if not rounds:
        return ""
    others = list(dict.fromkeys(name for row in rounds for name in row["f1"] if name != TEST))
    priced = rounds[-1]["cost"] is not None
    rows = [["round", "labels", *[currency] * priced, "F1 test", "95% interval", "EM test"]]
    rows[0] += [f"F1 {name}" for name in others]
    for row in rounds:
        test = row["scores"][TEST]
        cells = [str(row["round"]), f"{row['labels']:,}", *([f"{row['cost']:,.2f}"] if priced else [])]
        cells += [f"{test['f1']:.1f}", f"{test['f1_low']:.1f} to {test['f1_high']:.1f}", f"{test['em']:.1f}"]
        rows.append(cells + [f"{row['f1'][name]:.1f}" if name in row["f1"] else "" for name in others])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)


def _unanswerable(rounds: list[dict[str, Any]]) -> str:
    return "\n".join(
        f"{name}: F1 {score['f1_answerable']:.1f} on answerable and {score['f1_unanswerable']:.1f} on "
        f"unanswerable questions. Never answering would score {score['f1_never_answering']:.1f}."
        for name, score in (rounds[-1]["scores"] if rounds else {}).items()
        if "f1_answerable" in score
    )


def _verdict(name: str, verdict: dict[str, Any]) -> str:
    gain = verdict["gain_per_100"]
    if gain is None:
        return f"{name}: too few rounds to forecast."
    line = f"{name}: 100 more labels should add {ranged(Forecast(**gain))}"
    if verdict["saturated_at"] is not None:
        return f"{line}; saturated at {counted(verdict['saturated_at'], 'label')}."
    chance = verdict["saturation_probability"]
    return f"{line}." if chance is None else f"{line}; {chance:.0%} likely to be saturated."
