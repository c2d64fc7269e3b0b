"""The baselines of the label-cost benchmark: the F1 that a budget of random labels buys with a fixed recipe.

    python benchmarks/baselines.py DATA [--arms ARM:BUDGET ...] [--domains NAME ...] [--seeds N]

`released` is the default of spanloop 0.1.0, and `stock` the question-answering example of transformers. Each
spends a third of its budget on test labels, and trains once on the rest. Every trial is saved when it ends,
and one that is saved already is not run again. The table of all saved trials is printed last.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean

import torch
from domains import DOMAINS, Domain, read_domain
from trainer_baseline import Baseline

from spanloop import Example
from spanloop.core.evaluation import question_scores
from spanloop.core.recipe import Recipe
from spanloop.reader.device import describe, half_precision
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader
from spanloop.reader.targets import training_set
from spanloop.reader.training import train

MODELS = {"released": "deepset/tinyroberta-squad2", "stock": "deepset/roberta-base-squad2"}
TRIALS = Path(__file__).with_name("runs") / "baselines"


def train_released(reader: Reader, examples: list[Example], seed: int) -> None:
    train(reader, examples, Recipe(epochs=2, learning_rate=1.5e-5), seed=seed)


def train_stock(reader: Reader, examples: list[Example], seed: int) -> None:
    bf16 = half_precision(reader.device) == torch.bfloat16
    trainer = Baseline(reader.model, reader.tokenizer, tuned=False, bf16=bf16, unpadded=True)
    trainer.train(examples, epochs=2, learning_rate=3e-5, seed=seed)
    reader.model.eval()
    # Answers are decoded as ours are. The example's limit of 30 tokens would cut the long ones short.
    reader.limits = training_set(reader.windower, examples, Recipe()).limits


def run_trial(domain: Domain, arm: str, budget: int, seed: int) -> dict[str, object]:
    """Train one model, and score it on the outside questions. A seed's budgets take nested samples."""
    shuffled = random.Random(seed).sample(domain.pool, len(domain.pool))
    examples = shuffled[: budget - budget // 3]
    with Reader.load(MODELS[arm]) as reader:
        began = time.process_time()
        {"released": train_released, "stock": train_stock}[arm](reader, examples, seed)
        seconds = time.process_time() - began
        predictions = predict(reader, [example.without_answers() for example in domain.outside])
        hardware = f"{describe(reader.device)}, {half_precision(reader.device) or torch.float32}"
    f1 = question_scores(domain.outside, [prediction.text for prediction in predictions])[:, 1]
    return {"hardware": hardware, "training_cpu_seconds": round(seconds), "f1": f1.round(1).tolist()}


def print_table(folder: Path) -> None:
    scores = defaultdict(list)
    for file in sorted(folder.glob("*.json")):
        trial = json.loads(file.read_text())
        scores[trial["domain"], trial["arm"], trial["budget"]].append(fmean(trial["f1"]))
    print("| domain | arm | budget | F1 | by seed |\n|---|---|--:|--:|---|")
    for (domain, arm, budget), by_seed in sorted(scores.items()):
        seeds = ", ".join(f"{f1:.1f}" for f1 in by_seed)
        print(f"| `{domain}` | {arm} | {budget:,} | {fmean(by_seed):.1f} | {seeds} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--arms", nargs="+", default=["released:1200", "stock:900"], metavar="ARM:BUDGET")
    parser.add_argument("--domains", nargs="+", default=DOMAINS, choices=DOMAINS)
    parser.add_argument("--seeds", type=int, default=3, help="0 only prints the table")
    parser.add_argument("--trials", type=Path, default=TRIALS, help="the folder of saved trials")
    args = parser.parse_args()
    args.trials.mkdir(parents=True, exist_ok=True)
    for seed, name, option in product(range(args.seeds), args.domains, args.arms):
        arm, budget = option.split(":")
        file = args.trials / f"{name}-{arm}-{budget}-{seed}.json"
        if not file.exists():
            trial = {"domain": name, "arm": arm, "budget": int(budget), "seed": seed}
            trial |= run_trial(read_domain(args.data, name), arm, int(budget), seed)
            file.write_text(json.dumps(trial, separators=(",", ":")) + "\n")
    print_table(args.trials)


if __name__ == "__main__":
    main()
