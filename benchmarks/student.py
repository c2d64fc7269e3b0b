"""Does a student keep its teacher's score, and how much faster does it answer?

    python benchmarks/student.py DATA DOMAIN [--questions N] [--speed]

The teacher is the champion of `label_cost.py --arms one-batch --budgets 300`, which must have been run
with the same `--work`. Both are scored on the outside questions. `--speed` times the packaged student beside
the champion under the stock engines, and needs a quiet machine.
"""

import argparse
import json
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import numpy as np
import yaml
from domains import DOMAINS, Domain, read_domain
from serving import onnx_runtime, openvino, peer, prepare, speeds

from spanloop import load_model
from spanloop.campaign import checkpoints, open_campaign
from spanloop.core.evaluation import question_scores
from spanloop.core.metrics import interval
from spanloop.reader.model import Reader
from spanloop.steps.distil import distil
from spanloop.steps.package import package

TIMED_QUESTIONS = 48


def train(domain: Domain, file: Path, trial: dict, questions: int) -> None:
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | {"distil": {"questions": questions}}))
    with open_campaign(file) as campaign:
        began = time.process_time()
        distil(campaign)
        print(f"Distilling took {(time.process_time() - began) / 60:.0f} CPU minutes.")
        card = package(campaign, file.with_name("student"), student=True)
    answers = load_model(file.with_name("student"), threads=1).predict(domain.outside)
    scores = question_scores(domain.outside, [answer.text for answer in answers])[:, 1]
    print(f"The student, packaged in {card.arithmetic}: F1 {scores.mean():.1f}")
    for name, key in (("champion", str(trial["champion"])), ("refit", "refit")):
        lead = scores - np.array(trial["outside"][key])
        low, high = interval(lead, [example.context for example in domain.outside])
        print(f"  against the {name}: {lead.mean():+.1f} ({low:+.1f} to {high:+.1f})")


def time_engines(domain: Domain, file: Path) -> None:
    with open_campaign(file) as campaign:
        reader = Reader.load(checkpoints.folder(campaign.config, campaign.state().curve.champion), "cpu")
    graphs = file.parents[1] / "graphs"  # The domains' champions differ only in their weights.
    if not graphs.exists():
        prepare(reader, graphs)
    engines = {("the student", ""): load_model(file.with_name("student")).predict}
    run = onnx_runtime(graphs / "plain" / "int8.onnx")
    engines |= {("ONNX Runtime, int8", str(size)): peer(reader, run, size) for size in (1, 8)}
    if find_spec("openvino"):
        engines["OpenVINO", "1"] = peer(reader, openvino(graphs / "plain" / "fp32.onnx", "THROUGHPUT"), 1)
    found = speeds(engines, [example.without_answers() for example in domain.outside[:TIMED_QUESTIONS]], 3)
    fastest = max(median(rates) for engine, rates in found.items() if engine != "the student")
    for engine, rates in found.items():
        rate = f"{median(rates):.1f} ({min(rates):.1f} to {max(rates):.1f})"
        print(f"{engine}: {rate} questions a second, {median(rates) / fastest:.1f} times the fastest stock")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("domain", choices=DOMAINS)
    parser.add_argument("--questions", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--work", type=Path, default=Path("workspace/label-cost"))
    args = parser.parse_args()
    folder, domain = (
        args.work / f"{args.domain}-one-batch-300-{args.seed}",
        read_domain(args.data, args.domain),
    )
    if args.speed:
        time_engines(domain, folder / "spanloop.yaml")
    else:
        trial = json.loads((folder / "notes.json").read_text())
        trial["champion"] = max(int(name) for name in trial["outside"] if name != "refit")
        train(domain, folder / "spanloop.yaml", trial, args.questions)


if __name__ == "__main__":
    main()
