"""Back-test rules of promotion on real rounds, whose answers to many test questions are saved.

    python benchmarks/promotion.py

Each draw gives a rule 100 of a curve's test questions. The model that it picks is then scored on the others.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

from spanloop.campaign.champion import SIGNIFICANT, allowance

RUNS = Path(__file__).with_name("runs")
DRAWS, TEST_SIZE = 300, 100

# By how many points a model may trail the best so far, given their labels and the error of the difference.
RULES = {
    "spanloop's": allowance,
    "the highest score": lambda labels, before, error: 0,
    "the newest, unless shown worse": lambda labels, before, error: SIGNIFICANT * error,
}

Curve = tuple[list[int], np.ndarray]  # Each round's labels, and its F1 on each question.


def curves() -> Iterator[tuple[str, Curve]]:
    for file in sorted(RUNS.glob("*/*/*.json")):
        rounds = json.loads(file.read_text())
        if len(rounds) >= 3 and len(rounds[0]["f1"]["test"]) >= 5 * TEST_SIZE:
            scores = np.array([one["f1"]["test"] for one in rounds])
            yield file.parent.name, ([one["labels"] for one in rounds], scores)
    for file in sorted(RUNS.glob("label-cost/*.json")):
        trial = json.loads(file.read_text())
        rounds = [one for one in trial["rounds"] if one["role"] == "round"]
        if all(str(one["number"]) in trial["outside"] for one in rounds):
            scores = np.array([trial["outside"][str(one["number"])] for one in rounds])
            yield f"label cost, {trial['domain']}", ([one["labels"] for one in rounds], scores)


def champions(rule: str, labels: list[int], scores: np.ndarray) -> Iterator[int]:
    """Give the champion after each round but the first."""
    champion = best = 0
    for new in range(1, len(labels)):
        lead = scores[new] - scores[best]
        if lead.mean() >= -RULES[rule](labels[new], labels[best], lead.std() / len(lead) ** 0.5):
            champion, best = new, new if lead.mean() >= 0 else best
        yield champion


def regrets(rule: str, labels: list[int], scores: np.ndarray) -> Iterator[float]:
    """Give the points by which each champion trails the best round so far, on the questions not drawn."""
    rng = np.random.default_rng(0)
    for _ in range(DRAWS):
        test, rest = np.split(rng.permutation(scores.shape[1]), [TEST_SIZE])
        outside = scores[:, rest].mean(axis=1)
        for rounds, champion in enumerate(champions(rule, labels, scores[:, test]), 2):
            yield outside[:rounds].max() - outside[champion]


def main() -> None:
    found = list(curves())
    print(f"| rounds of | curves | {' | '.join(RULES)} |\n|---|--:|{'--:|' * len(RULES)}")
    for study in dict.fromkeys(name for name, _ in found):
        own = [curve for name, curve in found if name == study]
        means = [fmean(regret for curve in own for regret in regrets(rule, *curve)) for rule in RULES]
        print(f"| {study} | {len(own)} | {' | '.join(f'{mean:.2f}' for mean in means)} |")


if __name__ == "__main__":
    main()
