"""One page for whoever holds the budget. It names no passage and no annotator."""

import tempfile
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from spanloop.campaign.agreement import agreement
from spanloop.campaign.briefing import briefing
from spanloop.campaign.decision import decide, ranged
from spanloop.campaign.errors import ErrorAnalysis
from spanloop.campaign.estimates import cost_of_target, score_reached, why_no_forecast
from spanloop.campaign.headline import abstention_warning, headline, latest_note, promise_note, refit_note
from spanloop.campaign.situation import verdict_sentences
from spanloop.campaign.state import State
from spanloop.campaign.thresholds import PRECISIONS, Promise, promise
from spanloop.core.evaluation import both_kinds
from spanloop.core.example import TEST
from spanloop.core.label import by_question
from spanloop.core.phrases import counted, duration, money
from spanloop.tracking.figures import f1_by_cost, learning_curve
from spanloop.tracking.store import REPORT

ITEMS = {
    "test": "Test labels",
    "training": "Training labels",
    "overlap": "Second opinions",
    "skipped": "Skipped questions",
    "compute": "Compute",
    "assistant": "The assistant",
}


def draw(state: State) -> dict[str, bytes]:
    if not (state.curve.points or state.curve.earlier_points):
        return {}
    figures = {"learning_curve.png": learning_curve(state)}
    if state.spending.prices_labels:
        figures["f1_by_cost.png"] = f1_by_cost(state)
    return figures


def render(state: State, figures: dict[str, bytes], errors: ErrorAnalysis | None) -> str:
    """Make the report's page."""
    pages = Environment(
        loader=PackageLoader("spanloop.tracking", ""), autoescape=True, undefined=StrictUndefined
    )
    spent, target = state.spending.so_far, state.config.stop.target_f1
    pages.filters |= {
        "money": lambda amount: money(amount, state.config.labels.currency),
        "counted": counted,
        "duration": duration,
        "ranged": ranged,
    }
    return pages.get_template(REPORT).render(
        state=state,
        today=time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(state.now)),
        briefing=briefing(state),
        decision=decide(state),
        verdict=verdict_sentences(state),
        notes=_notes(state),
        no_forecast=why_no_forecast(state),
        rounds=[*state.curve.earlier_points, *state.curve.points],
        headline=headline(state.curve),
        champion=state.curve.champion_point,
        spent=spent,
        items={ITEMS[item]: amount for item, amount in (spent.all_items or {}).items() if amount},
        agreed=agreement(by_question(state.labels.history).values(), state.config.language),
        latest={name: score for point in state.curve.points for name, score in point.scores.items()},
        offers=_offers(state),
        promise_note=promise_note(state.curve),
        promises=_promises(state),
        errors=errors,
        target=target and cost_of_target(state, target).sentence,
        figures={name: b64encode(image).decode() for name, image in figures.items()},
    )


@contextmanager
def documents(state: State, errors: ErrorAnalysis | None) -> Iterator[Path]:
    """A temporary folder with the figures and the report, without any of the user's text."""
    if errors:
        errors = replace(errors, slices=[one for one in errors.slices if not one.is_users], mistakes=[])
    figures = draw(state)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (figures | {REPORT: render(state, figures, errors).encode()}).items():
            (Path(folder) / name).write_bytes(content)
        yield Path(folder)


def _notes(state: State) -> list[str]:
    """List what the headline score must not stand without."""
    champion = state.curve.champion_point
    kinds = both_kinds(champion.scores[TEST].summary) if champion else None
    return list(
        filter(
            None, [kinds, abstention_warning(state.curve), refit_note(state.curve), latest_note(state.curve)]
        )
    )


def _promises(state: State) -> list[Promise]:
    """Work out what the champion can answer without review, at the usual precisions and the campaign's."""
    champion = state.curve.champion_point
    precisions = sorted({*PRECISIONS, state.curve.precision})
    return [promise(champion.scores[TEST].tally, precision) for precision in precisions] if champion else []


def _offers(state: State) -> list[dict[str, Any]]:
    """One more batch, as many labels again, and three times that. Further out a forecast says little."""
    test = decide(state).verdicts.get(TEST)
    if test is None:
        return []
    sizes = {
        min(size, state.pool.remaining) for size in (state.pool.batch_size, test.labels, 3 * test.labels)
    }
    return [
        {
            "labels": state.budget.labels_on(more),
            "price": state.budget.quote(more),
            "gain": gain,
            "f1": score_reached(state.curve, gain),
        }
        for more in sorted(sizes - {0})
        if (gain := test.gain(more))
    ]
