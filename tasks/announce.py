import re

from prefect.artifacts import create_markdown_artifact

from spanloop import events
from spanloop.campaign import Campaign
from spanloop.phrases import money
from spanloop.state import State
from spanloop.status import standing
from spanloop.tasks.step import step

LAST_ROUNDS = 10


@step
def announce(campaign: Campaign) -> None:
    """Emit the events that are due: batch ready, batch stalled, promoted, saturated."""
    events.announce_news(campaign)


@step
def leave_verdict(campaign: Campaign) -> str:
    """Where the campaign stands, as an artifact. Returns its state, as in `status`."""
    state = campaign.state()
    slug = re.sub(r"[^a-z0-9]+", "-", campaign.config.name.lower())
    create_markdown_artifact(_verdict(state), key=f"verdict-{slug}")
    return standing(state).state


def _verdict(state: State) -> str:
    now = standing(state)
    lines = [f"# {state.config.name}: {now.state.replace('_', ' ')}", "", now.reason, "", now.next]
    if state.points:
        lines += ["", "| round | labels | cost | test F1 | |", "|--:|--:|--:|--:|:--|"]
    for point in state.points[-LAST_ROUNDS:]:
        cost = money(point.cost.total, state.config.labels.currency)
        mark = "champion" if point.round == state.champion else ""
        lines.append(f"| {point.round.number} | {point.labels:,} | {cost} | {point.f1:.1f} | {mark} |")
    return "\n".join(lines)
