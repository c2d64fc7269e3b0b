"""Run a small campaign with the installed release, and store it for later releases to open.

    PYTHONPATH=tests python tests/ledger/store_campaign.py tests/ledger/formats/FORMAT

The notes are invented, and this script gives the answers under two invented annotators' names.
"""

import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing
from dataclasses import replace
from pathlib import Path

from tiny import tiny_bert

from spanloop.data import write_examples
from spanloop.demo.sample import clinic_notes

NOTES = clinic_notes(15, seed=0)
CAMPAIGN = """\
name: stored
pool: pool.jsonl
holdout: {size: 8}
tracking: off
model: {name: start}
sampling: {strategy: entropy, batch: 10}
labels: {source: queue, cost_per_label: 0.30, cost_per_hour: 20, overlap: 20%}
stop: {max_labels: 60}
"""


def spanloop(*arguments):
    return subprocess.check_output([sys.executable, "-m", "spanloop", *arguments], text=True)


def fill_in(annotator, answer_of, *export_options):
    """Export a file, change the answers that `answer_of` gives, and import it."""
    spanloop("export", "sheet.csv", *export_options)
    with open("sheet.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with open("sheet.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(
            row | {"answer": answer_of(row), "answer_start": ""} for row in rows if answer_of(row)
        )
    spanloop("import", "sheet.csv", "--annotator", annotator)
    Path("sheet.csv").unlink()


def run_campaign():
    gold = {example.id: example.answers[0].text for example in NOTES}
    for batch in range(3):  # The test set, and two rounds.
        spanloop("run")
        fill_in("first", lambda row: gold[row["id"]], "--pending")
        fill_in("second", lambda row: gold[row["id"]], "--pending")
        if batch == 2:
            spanloop("export", "labels.jsonl")
            rows = map(json.loads, Path("labels.jsonl").read_text().splitlines())
            wrong = next(row["id"] for row in rows if row["split"] == "train")
            Path("labels.jsonl").unlink()
            fill_in("second", lambda row, wrong=wrong: "[no answer]" if row["id"] == wrong else None)
    spanloop("run")


def main(folder):
    folder.mkdir(parents=True)
    with chdir(folder):
        tiny_bert("start", answers_questions=True)
        write_examples("pool.jsonl", [replace(example, answers=None) for example in NOTES])
        Path("spanloop.yaml").write_text(CAMPAIGN)
        run_campaign()
        status = json.loads(spanloop("status", "--json"))
        del status["champion"]["path"]
        Path("status.json").write_text(json.dumps(status, indent=1) + "\n")
        spanloop("predict", "pool.jsonl", "answers.json")
        with closing(sqlite3.connect("workspace/ledger.db")) as ledger:
            Path("ledger.sql").write_text("\n".join(ledger.iterdump()) + "\n", "utf-8")
        shutil.move("workspace/models", "models")
        shutil.rmtree("workspace")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
