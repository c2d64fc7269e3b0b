"""The learning curve and F1 against cost, as PNG files."""

from collections.abc import Callable
from io import BytesIO
from typing import cast

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spanloop.campaign.curve import Point
from spanloop.campaign.decision import decide
from spanloop.campaign.estimates import score_reached
from spanloop.campaign.next_step import Step, next_step
from spanloop.campaign.state import State
from spanloop.campaign.verdicts import Verdict
from spanloop.core.colours import COLOURS
from spanloop.core.example import TEST

Legend = dict[str, Artist | tuple[Artist, ...]]

INK = "#333333"
STYLE = {
    "font.size": 11.5,  # Legible at the width of a phone.
    "axes.edgecolor": "#999999",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 13,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": 11,
    "lines.markersize": 4.5,
    "text.parse_math": False,  # Names and currencies may hold a dollar sign.
}


@rc_context(STYLE)  # type: ignore[arg-type]
def learning_curve(state: State) -> bytes:
    axes = _axes("What the labels have bought", "training labels")
    legend = _plot_scores(axes, state, lambda point: point.labels)
    if not state.curve.points:
        return _png(axes, legend)
    decision, last = decide(state), state.curve.points[-1]
    horizon = min(2 * last.labels, last.labels + state.pool.remaining)
    for place, name in enumerate(state.curve.sets):
        said = decision.verdicts.get(name)
        if said and said.can_tell and horizon > last.labels and (said.watched or name == TEST):
            band = _plot_forecast(axes, state, said, horizon, _colour(place))
            legend.setdefault("forecast, 80% interval", band)
    if (target := state.config.stop.target_f1) is not None:
        legend[f"target, {target:g}"] = axes.axhline(target, color=INK, linewidth=1, linestyle="-.")
    stop = (last.labels, "stopped here") if next_step(state) is Step.STOP else _limit(state, horizon)
    if stop:
        legend[stop[1]] = axes.axvline(stop[0], color=INK, linewidth=1, linestyle=":")
    return _png(axes, legend)


@rc_context(STYLE)  # type: ignore[arg-type]
def f1_by_cost(state: State) -> bytes:
    axes = _axes("What the money has bought", f"cost so far, {state.config.labels.currency}")
    return _png(axes, _plot_scores(axes, state, lambda point: point.cost.total or 0))


def _axes(title: str, across: str) -> Axes:
    figure = Figure(figsize=(5.6, 3.9), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel=across, ylabel="score (F1)")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10], integer=True))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    return axes


def _plot_scores(axes: Axes, state: State, across: Callable[[Point], float]) -> Legend:
    legend: Legend = {}
    for place, name in enumerate(state.curve.sets):
        scored = [(across(p), p.scores[name].summary) for p in state.curve.points if name in p.scores]
        if not scored:
            continue
        x, (f1, low, high) = (
            [x for x, _ in scored],
            ([s[key] for _, s in scored] for key in ("f1", "f1_low", "f1_high")),
        )
        (line,) = axes.plot(x, f1, "o-", color=_colour(place), linewidth=2 if name == TEST else 1.2)
        if name == TEST:
            axes.vlines(x, low, high, color=_colour(place), alpha=0.45, linewidth=1.2)
        shown = name if len(name) <= 22 else f"{name[:10]}…{name[-11:]}"
        legend["test, 95% interval" if name == TEST else shown] = line
    if earlier := state.curve.earlier_points:
        (legend["earlier settings"],) = axes.plot(
            list(map(across, earlier)), [point.f1 for point in earlier], "o-", color="#999999", linewidth=1.2
        )
    if in_use := state.curve.champion_point:
        (legend["model in use"],) = axes.plot(
            across(in_use), in_use.f1, "o", markersize=12, markerfacecolor="none", color=INK
        )
    # Zooming in on a flat curve would make its noise look like progress.
    bottom, top = axes.get_ylim()
    if top - bottom < 10:
        axes.update_datalim([(axes.dataLim.x0, (top + bottom) / 2 + side) for side in (-5, 5)])
        axes.autoscale_view()
    return legend


def _plot_forecast(
    axes: Axes, state: State, said: Verdict, horizon: int, colour: str
) -> tuple[Artist, Artist]:
    labels = np.linspace(said.labels, horizon, 16).round().astype(int)
    forecasts = [said.forecast(count) for count in labels]
    if said.name == TEST:  # As in the report's table.
        forecasts = [score_reached(state.curve, gain) for n in labels if (gain := said.gain(n - said.labels))]
    value, low, high = zip(*((one.value, one.low, one.high) for one in forecasts), strict=True)
    (line,) = axes.plot(labels, value, "--", color=colour, linewidth=1.5)
    return axes.fill_between(labels, low, high, color=colour, alpha=0.15, linewidth=0), line


def _limit(state: State, horizon: int) -> tuple[int, str] | None:
    """Where the budget will end the curve, if that is in the picture."""
    end = len(state.labels.training) + state.labels.pending + state.budget.affordable(state.pool.remaining)
    within = end <= horizon and end < len(state.labels.training) + state.labels.pending + state.pool.remaining
    return (end, "end of the budget") if within else None


def _png(axes: Axes, legend: Legend) -> bytes:
    # Given by hand, because matplotlib leaves out a label that begins with an underscore.
    figure = cast(Figure, axes.figure)
    handles = cast(list[Artist], list(legend.values()))  # It takes tuples of them too.
    figure.legend(handles, list(legend), loc="outside lower left", ncols=2)
    right = max(1.04 * axes.dataLim.x1, 1)
    axes.set_xlim(-0.02 * right, right)
    axes.set_ylim(max(axes.get_ylim()[0], -1), min(axes.get_ylim()[1], 101))
    image = BytesIO()
    figure.savefig(image, format="png", dpi=200)
    return image.getvalue()


def _colour(place: int) -> str:
    """Keep the first colour for the test set, and let the other sets go round the rest."""
    return COLOURS[0] if place == 0 else COLOURS[1 + (place - 1) % (len(COLOURS) - 1)]
