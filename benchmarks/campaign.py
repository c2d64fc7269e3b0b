"""Times whole campaigns through the command line.

    python benchmarks/campaign.py rounds POOL TEST --speed speed.json
    python benchmarks/campaign.py scale
    python benchmarks/campaign.py memory POOL TEST

rounds  Ten rounds of 100, against the paper's protocol on the stock recipe, whose time is computed from the
        rates in the output of `speed.py --json`. Then the quick commands on that campaign.
scale   Loads an invented pool of a million questions and runs two short rounds, the second of which ranks.
memory  The resident memory after each of twenty short rounds.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
import yaml
from reading import invented

from spanloop.data import write_examples

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
STOCK_EPOCHS = 2
SPANLOOP = [sys.executable, "-m", "spanloop"]


def ranked(batch: int) -> dict[str, object]:
    """The default draws at random, which would leave the cost of choosing out."""
    return {"strategy": "learnable", "batch": batch}


def configure(folder, args, epochs=None, **settings):
    model = {"name": MODEL, "retrain": args.retrain, "epochs": epochs}
    (folder / "spanloop.yaml").write_text(yaml.safe_dump({"model": model, **settings}))


def timed(folder, *arguments):
    """Seconds, and peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen([*SPANLOOP, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"spanloop {' '.join(arguments)} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, peak / 1e9


def status(folder):
    return json.loads(subprocess.check_output([*SPANLOOP, "status", "--json"], cwd=folder))


def quick_commands(folder):
    return {
        f"{name}_seconds": median(timed(folder, command)[0] for _ in range(5))
        for name, command in (("help", "--help"), ("status", "status"), ("idle_run", "run"))
    }


def rounds(folder, args):
    test = {"path": str(args.test.absolute()), "limit": 1000}
    stop = {"max_labels": 1000, "saturation": False}
    configure(folder, args, pool=str(args.pool.absolute()), test=test, sampling=ranked(100), stop=stop)
    seconds, peak = timed(folder, "run")
    found, speed = status(folder), json.loads(args.speed.read_text())
    train, score = (median(speed[f"{job}_stock_per_second"]) for job in ("train", "score"))
    labels = [row["labels"] for row in found["rounds"]]
    pool = found["pool"] + labels[-1]
    # The first batch is random, so the last model scores no pool.
    scored = sum(pool - count for count in labels[:-1]) + len(labels) * found["test_labels"]
    stock = STOCK_EPOCHS * sum(labels) / train + scored / score
    result = {"seconds": seconds, "stock_seconds": stock, "speed_up": stock / seconds, "peak_gb": peak}
    curve = {row["labels"]: round(row["f1"]["test"], 2) for row in found["rounds"]}
    return result | {"f1": curve} | quick_commands(folder)


def scale(folder, args):
    write_examples(folder / "pool.jsonl", invented(args.size))
    small = {"holdout": {"size": 50}, "sampling": ranked(50), "stop": {"max_labels": 150}}
    configure(folder, args, epochs=1, pool="pool.jsonl", **small)
    result = {"file_gb": (folder / "pool.jsonl").stat().st_size / 1e9}
    result["load_seconds"], result["load_gb"] = timed(folder, "run", "--rounds", "0")
    result["ledger_gb"] = (folder / "workspace" / "ledger.db").stat().st_size / 1e9
    result["two_rounds_seconds"], result["two_rounds_gb"] = timed(folder, "run")
    return result | quick_commands(folder)


def memory(folder, args):
    test = {"path": str(args.test.absolute()), "limit": 50}
    stop = {"max_labels": 200, "saturation": False}
    configure(folder, args, 1, pool=str(args.pool.absolute()), test=test, sampling=ranked(10), stop=stop)
    with subprocess.Popen([*SPANLOOP, "run"], cwd=folder, stdout=subprocess.PIPE, text=True) as run:
        process = psutil.Process(run.pid)
        return {
            "resident_mb": [process.memory_info().rss >> 20 for line in run.stdout if line[:6] == "Round "]
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    benchmarks = parser.add_subparsers(required=True)
    for benchmark in (rounds, scale, memory):
        own = benchmarks.add_parser(benchmark.__name__)
        own.set_defaults(benchmark=benchmark)
        own.add_argument("--retrain", choices=["restart", "warm"], help="default: spanloop's")
        if benchmark is scale:
            own.add_argument("--size", type=int, default=1_000_000)
        else:
            own.add_argument("pool", type=Path)
            own.add_argument("test", type=Path)
        if benchmark is rounds:
            own.add_argument("--speed", type=Path, required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        result = args.benchmark(Path(folder), args)
    print(json.dumps({name: round(v, 2) if isinstance(v, float) else v for name, v in result.items()}))


if __name__ == "__main__":
    main()
