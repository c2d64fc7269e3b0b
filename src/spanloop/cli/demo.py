"""`spanloop demo`: a whole campaign on the bundled sample."""

import argparse
from pathlib import Path

import yaml

from spanloop.cli.run import advance
from spanloop.data import write_examples
from spanloop.demo.sample import clinic_notes, referral_letters

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--folder", default="spanloop-demo", help="where it works (default: %(default)s)")
    parser.add_argument("--model", default=MODEL, help="the checkpoint to start from (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    folder = Path(args.folder)
    config = folder / "spanloop.yaml"
    if not config.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_examples(folder / "notes.jsonl", clinic_notes(200, seed=0))
        write_examples(folder / "test-notes.jsonl", clinic_notes(50, seed=1))
        write_examples(folder / "letters.jsonl", referral_letters(20, seed=2))
        model = str(Path(args.model).absolute()) if Path(args.model).is_dir() else args.model
        settings = {
            "name": "demo",
            "pool": "notes.jsonl",
            "test": "test-notes.jsonl",
            "unseen": {"letters": "letters.jsonl"},
            "model": {"name": model, "epochs": 4},  # Half the default for so few labels, to be quick.
            "sampling": {"strategy": "learnable", "batch": 25},
            "labels": {"source": "oracle", "cost_per_label": 0.3},
            "stop": {"max_labels": 150, "min_gain": 0.5},
        }
        config.write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")
    print("The demo's clinic notes and letters are invented: they show the loop, not a model's quality.")
    advance(config)
    print(f"The campaign is in {folder}: run the other commands there, such as `spanloop status`.")
