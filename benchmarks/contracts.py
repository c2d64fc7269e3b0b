"""From a folder of PDF contracts through 300 oracle labels to the workbook, and what the sieves save.

    python benchmarks/contracts.py DATA [--model NAME] [--quick] [--before NAME]

Three quarters of `cuad-contracts` are the pool, and the last quarter is scored. `--quick` buys the training
labels in one batch and trains no refit. `--before` only scores a checkpoint without labels.
"""

import argparse
import csv
import random
import textwrap
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from reportlab.pdfgen.canvas import Canvas

from spanloop import Campaign, Example, Question, cli, read_examples
from spanloop.config import DEFAULT_MODEL
from spanloop.core.evaluation import question_scores
from spanloop.core.metrics import interval
from spanloop.core.source import Source
from spanloop.data import NO_ANSWER, Report
from spanloop.data.documents import iter_documents
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader

POOL_DOCUMENTS, LINES_A_PAGE = 132, 60


def write_pdf(path: Path, text: str) -> None:
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part, 105, break_on_hyphens=False)]
    canvas = Canvas(str(path))
    for start in range(0, len(lines), LINES_A_PAGE):
        page = canvas.beginText(40, 800)
        page.setFont("Helvetica", 9, 12)
        page.textLines(lines[start : start + LINES_A_PAGE])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


def write_files(examples: list[Example], names: dict[str, str], work: Path) -> None:
    for place, (text, name) in enumerate(names.items()):
        folder = work / ("contracts" if place < POOL_DOCUMENTS else "outside")
        folder.mkdir(parents=True, exist_ok=True)
        write_pdf(folder / name, text)
    (work / "questions.txt").write_text("\n".join(dict.fromkeys(example.question for example in examples)))
    with (work / "gold.csv").open("w", newline="") as file:
        rows = [
            (names[e.context], e.question, e.answers[0].text if e.answers else NO_ANSWER)
            for e in examples
            if (work / "contracts" / names[e.context]).exists()
        ]
        csv.writer(file).writerows([("document", "question", "answer"), *rows])


def run_campaign(work: Path, model: str, quick: bool) -> Path:
    file = work / "spanloop.yaml"
    if not file.exists():
        files = ["--questions", str(work / "questions.txt"), "--answers", str(work / "gold.csv")]
        assert not cli.main(
            ["init", str(work / "contracts"), *files, "--on-invalid", "skip", "--config", str(file)]
        )
        settings = yaml.safe_load(file.read_text()) | {"model": {"name": model}, "stop": {"max_labels": 300}}
        settings["labels"] = {"source": "oracle"}  # `init` would ask people, since a few answers are missing.
        settings |= {"sampling": {"batch": 200}, "champion": {"refit": False}} if quick else {}
        file.write_text(yaml.safe_dump(settings))
    assert not cli.main(["run", "--config", str(file)])
    return file


def report(name: str, examples: list[Example], answers: list[str]) -> np.ndarray:
    scores = question_scores(examples, answers)[:, 1]
    low, high = interval(scores, [example.context for example in examples])
    print(
        f"{name}: F1 {scores.mean():.1f} ({low:.1f} to {high:.1f}) on {len(examples)} questions", flush=True
    )
    return scores


def timed(reader: Reader, questions: list[Question]) -> tuple[list[str], float]:
    began = time.process_time()
    return [one.text for one in predict(reader, questions)], time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--before", metavar="NAME")
    parser.add_argument("--scored", type=int, help="score only so many documents")
    parser.add_argument("--work", type=Path, default=Path("workspace/contracts"))
    args = parser.parse_args()
    examples = read_examples(args.data / "cuad-contracts.json.gz", on_invalid="skip")
    texts = sorted({example.context for example in examples})
    random.Random(0).shuffle(texts)
    names = {text: f"{number:03}.pdf" for number, text in enumerate(texts)}
    if not args.work.exists():
        write_files(examples, names, args.work)
    found = list(iter_documents(Source((str(args.work / "outside"),)), Report()))[: args.scored]
    as_read = {document.name: document.text for document in found}
    outside = [example for example in examples if names[example.context] in as_read]
    questions = [Question(e.id, e.question, as_read[names[e.context]]) for e in outside]
    report("Never answering", outside, [""] * len(outside))
    if args.before:
        report(args.before, outside, timed(Reader.load(args.before), questions)[0])
        return

    campaign = Campaign(run_campaign(args.work, args.model, args.quick))
    campaign.extract(args.work / "outside", args.work / "answers.xlsx")
    sheet = pd.read_excel(args.work / "answers.xlsx", index_col="document", dtype=str, keep_default_na=False)
    cells = [sheet.at[names[e.context], e.question].replace(NO_ANSWER, "") for e in outside]
    with_sieves = report("The workbook", outside, cells)

    reader = Reader.load(campaign.status().champion.path)
    print("The shares that the sieves keep:", [sieve["share"] for sieve in reader.limits.sieves.values()])
    seconds = timed(reader, questions)[1]
    reader.limits = replace(reader.limits, sieves={})
    answers, full_seconds = timed(reader, questions)
    lead = with_sieves - report("The full pass", outside, answers)
    low, high = interval(lead, [example.context for example in outside])
    change = f"F1 {lead.mean():+.1f} ({low:+.1f} to {high:+.1f})"
    print(f"Sieves: {full_seconds / seconds:.1f} times as fast, {change}")


if __name__ == "__main__":
    main()
