"""Does a stopped campaign reopen for the right new data?

    python benchmarks/new_data.py DATA_FOLDER [--seed N]

A campaign labels its whole pool of SQuAD questions and stops. Then other SQuAD articles arrive, and then
COVID-QA. docs/campaigns.md has the result.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import yaml

from spanloop import read_examples
from spanloop.data import write_examples


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that docs/development.md describes")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    squad, rng = read_examples(args.data / "squad-train-part.json.gz"), Random(args.seed)
    half = len(squad) // 2  # The file is in order of articles.
    arrivals = {
        "SQuAD": rng.sample(squad[:half], 400),
        "more SQuAD": rng.sample(squad[half:], 1400),
        "COVID-QA": read_examples(args.data / "covid-qa-abridged.json.gz"),
    }
    settings = {
        "pool": "pool-*.jsonl",
        "test": {"path": str(args.data.absolute() / "squad-dev.json.gz"), "limit": 500},
        "seed": args.seed,
        "model": {"name": "cross-encoder/ms-marco-MiniLM-L6-v2"},
        "sampling": {"strategy": "learnable", "batch": 400},
        "stop": {"max_labels": 700},
        "tracking": False,
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "spanloop.yaml").write_text(yaml.safe_dump(settings))
        for number, (name, examples) in enumerate(arrivals.items()):
            print(f"\n--- {name} arrives", flush=True)
            write_examples(Path(folder, f"pool-{number}.jsonl"), examples)
            subprocess.run([sys.executable, "-m", "spanloop", "run"], cwd=folder, check=True)


if __name__ == "__main__":
    main()
