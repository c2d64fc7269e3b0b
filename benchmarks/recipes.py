"""Try ways of training the default model on random labels, and score them on the tuning questions.

    python benchmarks/recipes.py DATA [DOMAIN:LABELS:EPOCHS:BATCH:RATE:SEED:BLEND,BLEND...] ...

For example `phee:200:2:4:5e-5:0:1,0.6`. Every trial is saved when it ends. The table of all is printed last.
"""

import argparse
import json
import random
import time
from pathlib import Path
from statistics import fmean

from domains import read_domain

from spanloop.config import DEFAULT_MODEL
from spanloop.core.evaluation import question_scores
from spanloop.core.recipe import Recipe
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader
from spanloop.reader.training import train
from spanloop.reader.weights import Blend

TRIALS = Path(__file__).with_name("runs") / "recipes"


def run_trial(data: Path, trial: str) -> dict[str, object]:
    name, labels, epochs, batch, rate, seed, shares = trial.split(":")
    domain, f1 = read_domain(data, name), {}
    examples = random.Random(int(seed)).sample(domain.pool, len(domain.pool))[: int(labels)]
    with Reader.load(DEFAULT_MODEL) as reader:
        blend, began = Blend(reader.model), time.process_time()
        train(reader, examples, Recipe(float(epochs), float(rate), int(batch)), seed=int(seed))
        seconds = time.process_time() - began
        for share in map(float, shares.split(",")):
            blend.apply(share)
            answers = [one.text for one in predict(reader, [e.without_answers() for e in domain.tuning])]
            f1[share] = question_scores(domain.tuning, answers)[:, 1].round(1).tolist()
    return {"trial": trial, "seconds": round(seconds), "f1": f1}


def print_table(folder: Path) -> None:
    print("| domain | labels | epochs | batch | rate | seed | CPU seconds | F1 by blend |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for file in sorted(folder.glob("*.json")):
        saved = json.loads(file.read_text())
        scores = ", ".join(f"{fmean(f1):.1f} at {float(share):g}" for share, f1 in saved["f1"].items())
        print(f"| {' | '.join(saved['trial'].split(':')[:-1])} | {saved['seconds']} | {scores} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("wanted", nargs="*", metavar="TRIAL")
    parser.add_argument("--trials", type=Path, default=TRIALS, help="the folder of saved trials")
    args = parser.parse_intermixed_args()
    args.trials.mkdir(parents=True, exist_ok=True)
    for trial in args.wanted:
        file = args.trials / f"{trial.replace(':', '_')}.json"
        if not file.exists():
            file.write_text(json.dumps(run_trial(args.data, trial), separators=(",", ":")) + "\n")
    print_table(args.trials)


if __name__ == "__main__":
    main()
