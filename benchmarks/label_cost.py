"""What a budget of labels buys: whole campaigns, whose served models are scored on outside questions.

    python benchmarks/label_cost.py DATA [--budgets N ...] [--domains NAME ...] [--arms NAME ...] [--seeds N]

The oracle gives one answer a question, and the budget pays for the test labels too. A trial is saved when it
ends, and an interrupted one goes on from its last round. `label_cost_report.py` prints the tables.
"""

import argparse
import json
import random
import shutil
import time
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import torch
from domains import DOMAINS, Domain, read_domain

from spanloop import Campaign, ConsoleReporter
from spanloop.campaign import checkpoints, open_campaign
from spanloop.campaign.state import State
from spanloop.core.evaluation import question_scores
from spanloop.core.example import TEST
from spanloop.ledger.rounds import Round
from spanloop.reader.device import choose_device, describe, half_precision
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader

TRIALS = Path(__file__).with_name("runs") / "label-cost"
# Each arm but the first takes one of the defaults away.
ARMS: dict[str, dict[str, Any]] = {
    "default": {},
    "small-model": {"model": {"name": "deepset/tinyroberta-squad2"}},
    "fixed-recipe": {"model": {"recipe": "fixed"}},
    "one-batch": {"sampling": {"batch": "100%"}},  # The same last round and refit, in half of the time.
}


def answer_outside(domain: Domain, state: State, round_: Round) -> dict[str, list]:
    """Score a model on each outside question. A confidence is negative where the model gives no answer."""
    with Reader.load(checkpoints.folder(state.config, round_)) as reader:
        predictions = predict(reader, [example.without_answers() for example in domain.outside])
    return {
        "outside": question_scores(domain.outside, [one.text for one in predictions])[:, 1].round(1).tolist(),
        "confidences": [round(one.confidence if one.text else -one.confidence, 6) for one in predictions],
    }


def run_trial(domain: Domain, folder: Path, arm: str, budget: int, seed: int, every_round: bool) -> dict:
    """Run a campaign round by round, and score its models before the campaign deletes them."""
    notes, reporter = folder / "notes.json", ConsoleReporter()
    if not notes.exists():
        shutil.rmtree(folder, ignore_errors=True)
        # No seed moves a campaign's own test set, so each gets another nine tenths of the pool.
        pool = random.Random(seed).sample(domain.pool, len(domain.pool) * 9 // 10)
        Campaign.create(folder, pool, seed=seed, stop={"max_labels": budget}, **ARMS[arm])
        notes.write_text(json.dumps({"cpu_seconds": 0, "outside": {}}))
    campaign, trial = Campaign(folder, reporter=reporter), json.loads(notes.read_text())
    while True:
        began = time.process_time()
        status = campaign.run(rounds=1)
        trial["cpu_seconds"] += round(time.process_time() - began)
        notes.write_text(json.dumps(trial))
        with open_campaign(campaign.file) as opened:
            state = opened.state()
        curve = state.curve
        wanted = [round_ for round_ in curve.rounds if every_round or not round_.labels]
        wanted += [curve.served, curve.champion] if status.state == "stopped" else []
        for round_ in wanted:
            name = "refit" if round_.role == "refit" else str(round_.number)
            if name not in trial["outside"]:
                for key, values in answer_outside(domain, state, round_).items():
                    trial.setdefault(key, {})[name] = values
                notes.write_text(json.dumps(trial))
        if status.state == "stopped":
            break
    device = choose_device()
    return trial | {
        "hardware": f"{describe(device)}, {half_precision(device) or torch.float32}",
        "stop_rule": status.stop_rule,
        "labels_bought": status.labels_bought,
        "pool": len(state.labels.training) + state.pool.remaining,
        "champion": curve.champion.number,
        "refitted": curve.served != curve.champion,
        "rounds": [
            {
                "number": point.round.number,
                "role": point.round.role,
                "labels": point.labels,
                "f1": point.f1,
                "resamples": [round(f1, 1) for f1 in point.scores[TEST].resamples],
                "seconds": round(point.round.seconds),
                "training": asdict(point.round.training),
            }
            for point in curve.with_parts(curve.points)
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--budgets", nargs="+", type=int, default=[300, 100])
    parser.add_argument("--domains", nargs="+", default=DOMAINS, choices=DOMAINS)
    parser.add_argument("--arms", nargs="+", default=["default"], choices=ARMS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--every-round", action="store_true", help="score every round on outside questions")
    parser.add_argument("--trials", type=Path, default=TRIALS, help="the folder of saved trials")
    parser.add_argument("--work", type=Path, default=Path("workspace/label-cost"), help="for the campaigns")
    args = parser.parse_args()
    args.trials.mkdir(parents=True, exist_ok=True)
    for seed, budget, name, arm in product(range(args.seeds), args.budgets, args.domains, args.arms):
        file = args.trials / f"{name}-{arm}-{budget}-{seed}.json"
        if not file.exists():
            folder, domain = args.work / file.stem, read_domain(args.data, name)
            trial = {"domain": name, "arm": arm, "budget": budget, "seed": seed}
            trial |= run_trial(domain, folder, arm, budget, seed, args.every_round)
            file.write_text(json.dumps(trial, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
