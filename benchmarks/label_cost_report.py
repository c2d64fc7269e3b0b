"""Print what the saved trials of `label_cost.py` and `baselines.py` show. No model runs.

python benchmarks/label_cost_report.py [FIGURE.png]
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
from domains import DOMAINS
from matplotlib.figure import Figure

from spanloop import LearningCurve
from spanloop.campaign.thresholds import promise, tally
from spanloop.core.colours import COLOURS

RUNS = Path(__file__).with_name("runs")
PRECISIONS, DRAWS, TEST_SIZE = (0.8, 0.9), 200, 100


def trials(folder: str) -> list[dict]:
    found = [json.loads(file.read_text()) for file in sorted((RUNS / folder).glob("*.json"))]
    return sorted(found, key=lambda trial: DOMAINS.index(trial["domain"]))


def served(trial: dict) -> str:
    return "refit" if trial["refitted"] else str(trial["champion"])


def f1_by_arm() -> dict[tuple[str, int], dict[str, list[float]]]:
    """Collect the served models' outside F1, by arm and budget and then by domain."""
    scores = defaultdict(lambda: defaultdict(list))
    for trial in trials("label-cost"):
        scores[trial["arm"], trial["budget"]][trial["domain"]].append(fmean(trial["outside"][served(trial)]))
    for trial in trials("baselines"):
        scores[trial["arm"], trial["budget"]][trial["domain"]].append(fmean(trial["f1"]))
    return scores


def arms() -> Iterator[list[str]]:
    yield ["arm", "labels bought", *(f"`{domain}`" for domain in DOMAINS)]
    for (arm, budget), by_domain in f1_by_arm().items():
        cells = (", ".join(f"{f1:.1f}" for f1 in by_domain[domain]) or "not measured" for domain in DOMAINS)
        yield [arm, f"{budget:,}", *cells]


def stages() -> Iterator[list[str]]:
    yield ["domain", "arm", "start", "champion", "served", "as reported", "blends by round", "CPU minutes"]
    for trial in trials("label-cost"):
        outside = [fmean(trial["outside"][name]) for name in ("0", str(trial["champion"]), served(trial))]
        rounds = [one for one in trial["rounds"] if one["role"] == "round"]
        reported = next(one["f1"] for one in rounds if one["number"] == trial["champion"])
        blends = ", ".join(f"{one['training']['blend']:g}" for one in rounds if one["training"]["blend"])
        figures = [f"{f1:.1f}" for f1 in (*outside, reported)]
        yield [
            f"`{trial['domain']}`",
            trial["arm"],
            *figures,
            blends,
            f"{trial['cpu_seconds'] / 60:.0f}",
        ]


def forecasts() -> Iterator[list[str]]:
    """Forecast the last round from those that had half of its labels at most."""
    yield ["domain", "seed", "from labels", "forecast", "the last round scored"]
    for trial in trials("label-cost"):
        last = trial["rounds"][-1]
        if trial["arm"] != "default":
            continue
        seen = [one for one in trial["rounds"] if 2 * one["labels"] <= last["labels"]]
        labels, f1, resamples = ([one[key] for one in seen] for key in ("labels", "f1", "resamples"))
        said = LearningCurve.fit(labels, f1, np.transpose(resamples)).forecast(last["labels"])
        forecast = f"{said.value:.1f} ({said.low:.1f} to {said.high:.1f})"
        yield [f"`{trial['domain']}`", str(trial["seed"]), str(labels[-1]), forecast, f"{last['f1']:.1f}"]


def thresholds() -> Iterator[list[str]]:
    """Choose a threshold for spans on some of a served model's outside questions, and try it on the rest."""
    yield ["domain", "precision", "promised", "kept", "over 5 points short", "answered", "with hindsight"]
    for trial in trials("label-cost"):
        signed, right = (
            np.array(trial["confidences"][served(trial)]),
            np.array(trial["outside"][served(trial)]) == 100,
        )
        for precision in PRECISIONS:
            rng, reached, answered = np.random.default_rng(0), [], []
            for _ in range(DRAWS):
                test, rest = np.split(rng.permutation(len(signed)), [TEST_SIZE])
                texts = ["a span" if confidence > 0 else "" for confidence in signed[test]]
                threshold = promise(tally(texts, abs(signed[test]), right[test]), precision).thresholds.span
                passed = rest[signed[rest] >= max(threshold, 1e-9)] if threshold is not None else rest[:0]
                answered.append(len(passed) / len(rest))
                reached += [right[passed].mean()] if len(passed) else []
            ranked = right[np.argsort(-signed)][: (signed > 0).sum()]
            precise = np.flatnonzero(np.cumsum(ranked) >= precision * np.arange(1, len(ranked) + 1))
            shares = [
                len(reached) / DRAWS,
                1 - sum(one < precision for one in reached) / DRAWS,
                sum(one < precision - 0.05 for one in reached) / DRAWS,
                fmean(answered),
                (precise[-1] + 1) / len(signed) if len(precise) else 0,
            ]
            yield [f"`{trial['domain']}`", *(f"{share:.0%}" for share in (precision, *shares))]


def draw(file: str) -> None:
    scores = f1_by_arm()
    figure = Figure(figsize=(9, 3), layout="constrained")
    for axes, domain in zip(figure.subplots(1, len(DOMAINS)), DOMAINS, strict=True):
        starts = [fmean(trial["outside"]["0"]) for trial in trials("label-cost") if trial["domain"] == domain]
        for colour, arm in zip(COLOURS, ("default", "one-batch", "released", "stock"), strict=False):
            points = [
                (n, fmean(f1[domain])) for (name, n), f1 in scores.items() if name == arm and f1[domain]
            ]
            points += [(0, fmean(starts))] if arm in ("default", "one-batch") and points else []
            axes.plot(*np.reshape(sorted(points), (-1, 2)).T, "o-", color=colour, label=arm)
        middle, reach = fmean(axes.get_ylim()), max(np.ptp(axes.get_ylim()) / 2, 5)
        axes.set(
            title=domain, xlabel="labels bought", xlim=(-60, 1300), ylim=(middle - reach, middle + reach)
        )
        axes.set_xticks([0, 300, 900, 1200])
        axes.spines[["right", "top"]].set_visible(False)
    figure.axes[0].set_ylabel("F1 on outside questions")
    figure.axes[0].legend(frameon=False)
    figure.savefig(file, dpi=130)


def print_table(rows: Iterable[list[str]]) -> None:
    header, *body = rows
    print("\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)), end="\n\n")


if __name__ == "__main__":
    for table in (arms, stages, forecasts, thresholds):
        print_table(table())
    for name in sys.argv[1:]:
        draw(name)
