"""Time a packaged model beside plain ONNX Runtime and OpenVINO, in questions a second.

    python benchmarks/serving.py DATA [--model NAME] [--turns N] [--work FOLDER]

All engines get the same model, all cores, and spanloop's tokenising and decoding. In batches, each peer is
timed at several settings and keeps its best. OpenVINO is timed if it is installed.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import numpy as np
import onnxruntime
import torch
from domains import read_domain
from onnxruntime.quantization import quantize_dynamic

from spanloop import Question, load_model
from spanloop.core.review import Thresholds
from spanloop.reader import layouts
from spanloop.reader.answering import answer_chunk
from spanloop.reader.model import Reader
from spanloop.reader.onnx_export import export_onnx
from spanloop.reader.windows import Window
from spanloop.serving.packaged import GRAPH, TOKENIZER, PackageCard
from spanloop.serving.quantising import quantise

SETS = {"short": ("phee", 96), "long": ("amazon", 32)}
CLIENTS = 16

Answerer = Callable[[list[Question]], object]
Runner = Callable[[list[dict[str, np.ndarray]]], list[list[np.ndarray]]]


def prepare(reader: Reader, work: Path) -> None:
    """Write an int8 package as `spanloop package` does, and the graphs that a team would export itself."""
    for name in ("fp32", "package", "plain"):
        (work / name).mkdir(parents=True, exist_ok=True)
    ids, axes = torch.arange(5, 37).view(2, 16), {0: "batch", 1: "tokens"}
    inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    plain = work / "plain" / "fp32.onnx"
    torch.onnx.export(reader.model, (), plain, kwargs=inputs, dynamic_shapes=dict.fromkeys(inputs, axes))
    quantize_dynamic(plain, work / "plain" / "int8.onnx", op_types_to_quantize=["MatMul"], per_channel=True)
    export_onnx(reader, work / "fp32" / GRAPH)
    quantise(work / "fp32" / GRAPH, work / "package" / GRAPH)
    reader.tokenizer.backend_tokenizer.save(str(work / "package" / TOKENIZER))
    limits, length = reader.limits, reader.windower.max_length
    PackageCard("", 0, False, "int8", 0, 0, 0, 0.9, Thresholds(), limits, length, "").write(work / "package")


def peer(reader: Reader, run: Runner, batch: int) -> Answerer:
    """Answer with another engine, in padded batches of windows that are sorted by length."""

    def engine(windows: list[Window]) -> tuple[np.ndarray, np.ndarray]:
        order = sorted(range(len(windows)), key=lambda i: len(windows[i].ids))
        groups = [order[start : start + batch] for start in range(0, len(order), batch)]
        padded = [
            layouts.padded([windows[i] for i in rows], 0, reader.tokenizer.pad_token_id) for rows in groups
        ]
        outputs = run(
            [{name: one.inputs[name] for name in ("input_ids", "attention_mask")} for one in padded]
        )
        logits = [np.stack(output, axis=-1).reshape(-1, 2) for output in outputs]
        starts = np.zeros(len(windows), dtype=np.int64)
        for rows, one, offset in zip(groups, padded, np.cumsum([0, *map(len, logits)]), strict=False):
            starts[rows] = one.starts + offset
        return np.concatenate(logits), starts

    return partial(answer_chunk, engine, reader.windower, reader.limits)


def onnx_runtime(graph: Path) -> Runner:
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    return lambda batches: [session.run(None, inputs) for inputs in batches]


def openvino(graph: Path, hint: str) -> Runner:
    import openvino as ov

    queue = ov.AsyncInferQueue(ov.Core().compile_model(graph, "CPU", {"PERFORMANCE_HINT": hint}))

    def run(batches: list[dict[str, np.ndarray]]) -> list[list[np.ndarray]]:
        results = {}
        queue.set_callback(
            lambda done, i: results.update({i: [one.data.copy() for one in done.output_tensors]})
        )
        for i, inputs in enumerate(batches):
            queue.start_async(inputs, i)
        queue.wait_all()
        return [results[i] for i in range(len(batches))]

    return run


@contextmanager
def over_http(package: Path) -> Iterator[Answerer]:
    """Start `spanloop serve`, and ask it one question a request from many clients."""
    command = [sys.executable, "-m", "spanloop", "serve", package, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = next(line for line in server.stdout if "http://" in line).split("/")[2]

        def ask(question: Question) -> None:
            connection = HTTPConnection(address)
            body = json.dumps({"question": question.question, "context": question.context})
            connection.request("POST", "/answer", body, {"Content-Type": "application/json"})
            assert "answer" in json.load(connection.getresponse())
            connection.close()

        try:
            with ThreadPoolExecutor(CLIENTS) as clients:
                yield lambda questions: list(clients.map(ask, questions))
        finally:
            server.terminate()


def one_by_one(answer: Answerer) -> Answerer:
    return lambda questions: [answer([question]) for question in questions]


def speeds(
    settings: dict[tuple[str, str], Answerer], questions: list[Question], turns: int
) -> dict[str, list]:
    """Time all settings in turn, and keep each engine's best."""
    found = {key: [] for key in settings}
    for turn in range(turns + 1):
        for key, answer in settings.items():
            began = time.perf_counter()
            answer(questions if turn else questions[:4])  # The first turn warms up.
            found[key] += [len(questions) / (time.perf_counter() - began)] if turn else []
    return {engine: rates for (engine, _), rates in sorted(found.items(), key=lambda item: median(item[1]))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="deepset/tinyroberta-squad2")
    parser.add_argument("--turns", type=int, default=3, help="0 only prepares the graphs")
    parser.add_argument(
        "--work", type=Path, default=Path("workspace/serving"), help="keeps one model's graphs"
    )
    args = parser.parse_args()
    reader, package = Reader.load(args.model, "cpu"), args.work / "package"
    if not package.exists():
        prepare(reader, args.work)
    if not args.turns:
        return

    single = {("spanloop", ""): load_model(package).predict}
    batched = dict(single)
    for arithmetic in ("fp32", "int8"):
        run = onnx_runtime(args.work / "plain" / f"{arithmetic}.onnx")
        single[f"ONNX Runtime, {arithmetic}", "1"] = peer(reader, run, 1)
        batched |= {(f"ONNX Runtime, {arithmetic}", str(size)): peer(reader, run, size) for size in (1, 8)}
    if find_spec("openvino"):
        plain = args.work / "plain" / "fp32.onnx"
        single["OpenVINO", "1"] = peer(reader, openvino(plain, "LATENCY"), 1)
        run = openvino(plain, "THROUGHPUT")
        batched |= {("OpenVINO", str(size)): peer(reader, run, size) for size in (1, 8)}

    print("| passages | how | engine | questions a second | over the fastest peer |\n|---|---|---|--:|--:|")
    with over_http(package) as http:
        modes = {
            "one by one": {key: one_by_one(answer) for key, answer in single.items()},
            "in a batch": batched | {(f"spanloop, HTTP with {CLIENTS} clients", ""): http},
        }
        for length, (name, count) in SETS.items():
            questions = [
                example.without_answers() for example in read_domain(args.data, name).outside[:count]
            ]
            for mode, settings in modes.items():
                found = speeds(settings, questions, args.turns)
                fastest = max(median(rates) for engine, rates in found.items() if "spanloop" not in engine)
                for engine, rates in found.items():
                    rate = f"{median(rates):.1f} ({min(rates):.1f} to {max(rates):.1f})"
                    print(
                        f"| {length} | {mode} | {engine} | {rate} | {median(rates) / fastest:.2f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
