"""The studies that docs/results.md lists, each one a call of `spanloop compare`.

    python benchmarks/studies.py DATA STUDY [--gpu] [--published] [--workspace FOLDER] [OPTION ...]

DATA is the folder of public data sets that docs/development.md lists. Further options, such as `--seeds 5`,
go to `compare`. A study that is interrupted goes on where it stopped.
"""

import argparse
import shlex
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from spanloop import cli, read_examples
from spanloop.core.example import digest
from spanloop.data import write_examples

MINILM = "cross-encoder/ms-marco-MiniLM-L6-v2"
BERT = "google-bert/bert-base-uncased"
MODELS = {
    "tinyroberta-squad2": "deepset/tinyroberta-squad2",
    "roberta-base-squad2": "deepset/roberta-base-squad2",
    "distilbert-squad": "distilbert/distilbert-base-cased-distilled-squad",
    "MiniLM": MINILM,
    "bert-base": BERT,
}
FILES = {
    "squad-train": "squad-train-part.json.gz",
    "squad-dev": "squad-dev.json.gz",
    "hotpotqa": "hotpotqa-500.hub.jsonl.gz",
    "triviaqa": "triviaqa-retrieved.jsonl.gz",
    "natural-questions": "natural-questions.jsonl.gz",
    "amazon": "amazon.json.gz",
    "covid": "covid-qa-abridged.json.gz",
}
PAPERS = "random,entropy,difficulty,context"
REVIEWS = "reviews.jsonl"
# The saved rounds behind docs/results.md, by study. `compare` takes none from another version.
PUBLISHED = Path(__file__).with_name("runs") / version("spanloop")


def studies(data: Path, gpu: bool) -> dict[str, tuple[dict[str, Any], str]]:
    """Study -> its campaign file and the arguments of `compare`."""
    times = 3 if gpu else 1  # As many labels and test questions.

    def sample(name: str, limit: int | None = None) -> dict[str, Any]:
        return {"path": str(data / FILES[name]), "limit": limit and times * limit, "on_invalid": "skip"}

    def unseen(limit: int, *names: str) -> dict[str, Any]:
        return {"unseen": {name: sample(name, limit) for name in names}}

    def labels(*counts: int) -> str:
        return "--labels " + ",".join(str(times * count) for count in counts)

    def arm(name: str, **sampling: object) -> str:
        return f"--arm '{name}' " + "".join(f"sampling.{key}={value} " for key, value in sampling.items())

    reference = "" if gpu else "--no-reference"  # On a CPU, the whole pool's model is too slow.
    cold = {
        "model": {"name": BERT if gpu else MINILM, "retrain": "restart"},
        "sampling": {"strategy": "random"},
    }
    squad = cold | {"pool": sample("squad-train"), "test": sample("squad-dev", 1000)}
    reviews = cold | {"pool": REVIEWS, "holdout": {"size": 1000}}
    reviews["model"] = {"name": "deepset/tinyroberta-squad2", "recipe": "fixed", "retrain": "restart"}
    return {
        "strategies": (
            squad | unseen(200, "hotpotqa", "amazon"),
            f"--strategies {PAPERS},learnable {labels(200, 400, 600, 800)} {reference}",
        ),
        "saturation": (
            squad
            | {"pool": sample("squad-train", 4000)}
            | unseen(500, "hotpotqa", "triviaqa", "natural-questions", "amazon"),
            f"--strategies random {labels(250, 500, 1000, 2000, 4000)} --seeds 1",
        ),
        "adapting": (reviews, f"--strategies random,learnable {labels(100, 200, 300)} {reference}"),
        "adapting-nq": (
            reviews | {"pool": sample("natural-questions"), "holdout": {}},
            "--strategies random,learnable --labels 100 --no-reference",
        ),
        "case-study": (
            cold | {"pool": sample("covid"), "holdout": {"size": 1000}},
            arm("10 on 20", per_context=10, max_contexts=20)
            + arm("5 on 40", per_context=5, max_contexts=40)
            + arm("5 on 40 by entropy", per_context=5, max_contexts=40, strategy="entropy", candidates="all")
            + "--labels 40,120,200 --seeds 1",
        ),
        "eda": (squad, f"--arm plain --arm eda augment.eda=true {labels(100, 400)} --no-reference"),
        "models": (
            reviews,
            " ".join(f"--arm {name} model.name={model}" for name, model in MODELS.items())
            + f" {labels(100, 400)} --no-reference",
        ),
    }


def write_campaign(study: str, settings: dict[str, Any], data: Path, workspace: Path) -> Path:
    workspace.mkdir(parents=True, exist_ok=True)
    if settings["pool"] == REVIEWS:  # The other half of the reviews served to choose the defaults.
        examples = read_examples(data / FILES["amazon"])
        write_examples(workspace / REVIEWS, [e for e in examples if int(digest(e.context), 16) % 2])
    campaign = workspace / f"{study}.yaml"
    campaign.write_text(yaml.safe_dump(settings | {"workspace": "."}, sort_keys=False))
    return campaign


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("study", choices=studies(Path(), gpu=False))
    parser.add_argument("--gpu", action="store_true", help="bert-base for MiniLM, and three times the data")
    parser.add_argument("--published", action="store_true", help="run only what benchmarks/runs lacks")
    parser.add_argument("--workspace", type=Path, default=Path("workspace/studies"))
    args, options = parser.parse_known_args()
    settings, arguments = studies(args.data.absolute(), args.gpu)[args.study]
    campaign = write_campaign(args.study, settings, args.data, args.workspace)
    if args.published:
        if args.gpu or not (PUBLISHED / args.study).is_dir():
            parser.error("benchmarks/runs has no rounds of this study, preset and version of spanloop")
        runs = args.workspace / "compare" / args.study / "runs"
        runs.mkdir(parents=True, exist_ok=True)
        for record in (PUBLISHED / args.study).glob("*.json"):
            if not (runs / record.name).exists():  # The workspace's own may have further rounds.
                shutil.copy(record, runs)
    return cli.main(["compare", "--config", str(campaign), *shlex.split(arguments), *options])


if __name__ == "__main__":
    sys.exit(main())
