"""The learning curve and F1 against cost, as PNG files."""

from io import BytesIO
from typing import cast

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spanloop.campaign.decision import decide
from spanloop.campaign.state import State
from spanloop.campaign.verdicts import Verdict
from spanloop.core.example import TEST

Legend = dict[str, Artist | tuple[Artist, ...]]

# Okabe and Ito's colours, which most colour-blind readers tell apart. The test set comes first.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")
INK = "#333333"
STYLE = {
    "axes.edgecolor": "#999999",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 12,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.markersize": 4.5,
    "text.parse_math": False,  # Names and currencies may hold a dollar sign.
}


@rc_context(STYLE)  # type: ignore[arg-type]
def learning_curve(state: State) -> bytes:
    axes = _axes("What the labels have bought", "training labels")
    decision, last = decide(state), state.curve.points[-1]
    legend = _plot_scores(axes, state, [point.labels for point in state.curve.points])
    horizon = min(2 * last.labels, last.labels + state.pool.remaining)
    for place, name in enumerate(state.curve.sets):
        said = decision.verdicts.get(name)
        if said and said.curve.can_tell and horizon > last.labels and (said.watched or name == TEST):
            band = _plot_forecast(axes, said, horizon, _colour(place))
            legend.setdefault("forecast, 80% interval", band)
    if (target := state.config.stop.target_f1) is not None:
        legend[f"target, {target:g}"] = axes.axhline(target, color=INK, linewidth=1, linestyle="-.")
    stop = (last.labels, f"stopped by {decision.rule}") if decision.rule else _limit(state, horizon)
    if stop:
        legend[stop[1]] = axes.axvline(stop[0], color=INK, linewidth=1, linestyle=":")
    return _png(axes, legend)


@rc_context(STYLE)  # type: ignore[arg-type]
def f1_by_cost(state: State) -> bytes:
    axes = _axes("What the money has bought", f"cost so far, {state.config.labels.currency}")
    return _png(axes, _plot_scores(axes, state, [point.cost.total or 0 for point in state.curve.points]))


def _axes(title: str, across: str) -> Axes:
    figure = Figure(figsize=(8, 4))
    figure.subplots_adjust(left=0.08, right=0.72, top=0.9, bottom=0.14)
    axes = figure.add_subplot(title=title, xlabel=across, ylabel="F1")
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 2.5, 5, 10], integer=True))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    return axes


def _plot_scores(axes: Axes, state: State, across: list[float]) -> Legend:
    legend: Legend = {}
    for place, name in enumerate(state.curve.sets):
        scored = [
            (x, p.scores[name].summary)
            for x, p in zip(across, state.curve.points, strict=True)
            if name in p.scores
        ]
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
    # Zooming in on a flat curve would make its noise look like progress.
    bottom, top = axes.get_ylim()
    if top - bottom < 10:
        axes.update_datalim([(across[0], (top + bottom) / 2 + side) for side in (-5, 5)])
        axes.autoscale_view()
    return legend


def _plot_forecast(axes: Axes, said: Verdict, horizon: int, colour: str) -> tuple[Artist, Artist]:
    labels = np.linspace(said.labels, horizon, 16).round().astype(int)
    value, low, high = zip(*((f.value, f.low, f.high) for f in map(said.forecast, labels)), strict=True)
    (line,) = axes.plot(labels, value, "--", color=colour, linewidth=1.5)
    return axes.fill_between(labels, low, high, color=colour, alpha=0.15, linewidth=0), line


def _limit(state: State, horizon: int) -> tuple[int, str] | None:
    """Where the budget will end the curve, if that is in the picture."""
    end = len(state.labels.training) + state.labels.pending + state.budget.affordable(state.pool.remaining)
    within = end <= horizon and end < len(state.labels.training) + state.labels.pending + state.pool.remaining
    return (end, "end of the budget") if within else None


def _png(axes: Axes, legend: Legend) -> bytes:
    # Given by hand, because matplotlib leaves out a label that begins with an underscore.
    axes.legend(list(legend.values()), list(legend), loc="upper left", bbox_to_anchor=(1.01, 1))
    right = max(1.04 * axes.dataLim.x1, 1)
    axes.set_xlim(-0.02 * right, right)
    axes.set_ylim(max(axes.get_ylim()[0], -1), min(axes.get_ylim()[1], 101))
    image = BytesIO()
    cast(Figure, axes.figure).savefig(image, format="png", dpi=150)
    return image.getvalue()


def _colour(place: int) -> str:
    """Keep the first colour for the test set, and let the other sets go round the rest."""
    return COLOURS[0] if place == 0 else COLOURS[1 + (place - 1) % (len(COLOURS) - 1)]
