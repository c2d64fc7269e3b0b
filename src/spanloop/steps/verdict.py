"""Where a campaign stands, as Markdown for Prefect's artifacts."""

import re

from spanloop.campaign.situation import situation
from spanloop.campaign.state import State
from spanloop.core.phrases import money

LAST_ROUNDS = 10


def verdict_key(campaign_name: str) -> str:
    """Name the artifact. Prefect takes only lower-case letters, digits and hyphens."""
    return "verdict-" + re.sub(r"[^a-z0-9]+", "-", campaign_name.lower())


def verdict_markdown(state: State) -> str:
    now, curve = situation(state), state.curve
    lines = [f"# {state.config.name}: {now.state.replace('_', ' ')}", "", now.reason, "", now.next]
    if state.facts.fault:  # Its text may quote the data.
        lines = [f"# {state.config.name}: failed", "", "This run failed. `spanloop status` says why."]
    if curve.points:
        lines += ["", "| round | labels | cost | test F1 | |", "|--:|--:|--:|--:|:--|"]
    for point in curve.points[-LAST_ROUNDS:]:
        cost = money(point.cost.total, state.config.labels.currency)
        mark = "champion" if point.round == curve.champion else ""
        lines.append(f"| {point.round.number} | {point.labels:,} | {cost} | {point.f1:.1f} | {mark} |")
    return "\n".join(lines)
