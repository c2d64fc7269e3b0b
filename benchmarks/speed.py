"""Times training and scoring against the transformers `Trainer`, and checks what the speed costs.

    python benchmarks/speed.py squad-train.json [--json]

The arms take turns in one process, on the same model and questions, with tokenising and decoding included.
A figure is the median of the turns. docs/performance.md has the results.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from random import Random
from statistics import median
from typing import Any

import numpy as np
import torch
import transformers
from trainer_baseline import Baseline

from spanloop import read_examples
from spanloop.core.evaluation import question_scores
from spanloop.core.example import Example, Question
from spanloop.core.prediction import Prediction
from spanloop.core.recipe import Recipe, suited_learning_rate
from spanloop.learner.examples import with_replay
from spanloop.reader.device import choose_device, describe, half_precision
from spanloop.reader.inference import predict
from spanloop.reader.kernels import onednn_linears
from spanloop.reader.model import Reader
from spanloop.reader.training import train
from spanloop.sampling import Pool, select
from spanloop.sampling.selection import CANDIDATES_PER_PICK

ARMS = ("stock", "tuned", "spanloop")
WARM_UP = 4  # Questions.
SEEDS = (0, 1, 2)
F1_ARMS = ("tuned", "spanloop", "warm")
F1_LABELS = 800
F1_QUESTIONS = 2000
PICKS_LABELS = 200
WARM_BATCH = 100


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", help="labelled questions")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--model", default="cross-encoder/ms-marco-MiniLM-L6-v2")
    parser.add_argument("--tokenizer", help="a tokenizer.json: time a random bert-base, with no network")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--bf16", action="store_true", help="baselines in bf16, as on a card they always are")
    parser.add_argument("--train", type=int, default=96, help="questions to train on in a turn")
    parser.add_argument("--score", type=int, default=192, help="questions to score in a turn")
    parser.add_argument("--turns", type=int, default=2, help="0 leaves the timing out")
    parser.add_argument("--f1", metavar="TEST", help="also compare F1 with tuned's and with warm starts'")
    parser.add_argument("--picks", type=int, metavar="N", help="also compare 16-bit and exact picks among N")
    return parser.parse_args()


def baseline(reader: Reader, args: argparse.Namespace, tuned: bool) -> Baseline:
    return Baseline(reader.model, reader.tokenizer, tuned, args.bf16)


def learning_rate(reader: Reader) -> float:
    """The baselines get ours. The example's 3e-5 is meant for bert-base, and would starve MiniLM."""
    return suited_learning_rate(reader.model.config.hidden_size, reader.answers_questions)


def seconds(work: Callable[[], object], device: torch.device) -> float:
    synchronize = torch.get_device_module(device).synchronize
    synchronize()
    start = time.perf_counter()
    work()
    synchronize()
    return time.perf_counter() - start


def rates(arm: str, args: argparse.Namespace, labels: list[Example], pool: list[Example]) -> dict[str, float]:
    """Questions a second, from a fresh model."""
    with Reader.load(args.model, args.device) as reader:
        if arm == "stock" and reader.device.type == "cpu":
            # Every window costs it the same, and all of them would take most of the benchmark's time.
            labels, pool = labels[::4], pool[::4]
        if arm == "spanloop":
            questions = [example.without_answers() for example in pool]
            fit = partial(train, reader, labels, Recipe(epochs=1), seed=0)
            score = partial(predict, reader, questions, exact=False)
        else:
            trainer = baseline(reader, args, tuned=arm == "tuned")
            fit = partial(trainer.train, labels, 1, learning_rate(reader), seed=0)
            score = partial(trainer.predict, pool)
        result = {
            f"train_{arm}": len(labels) / seconds(fit, reader.device),
            f"score_{arm}": len(pool) / seconds(score, reader.device),
        }
        if arm == "spanloop":
            result["score_exact"] = len(pool) / seconds(partial(score, exact=True), reader.device)
    return result


def matrix_rate(device: torch.device, dtype: torch.dtype) -> float:
    """FLOP/s of a large product, by the faster of the libraries that we use."""
    size = 8192 if device.type == "cuda" else 2048
    linear = torch.nn.Linear(size, size, bias=False, device=device, dtype=dtype).requires_grad_(False)
    product = partial(linear, torch.randn(size, size, device=device, dtype=dtype))
    times = []
    for library in (nullcontext(), onednn_linears(linear, dtype)):
        with library:
            times += [seconds(product, device) for _ in range(5)]
    return 2 * size**3 / min(times)


def forward_flops(reader: Reader, examples: Sequence[Example]) -> float:
    """Of the matrix products for a mean question, without padding."""
    windower, config = reader.windower, reader.model.config
    items = windower.tokenise(examples)
    lengths = np.array([len(w.ids) for item in items for w in windower.windows(item, reader.limits.overlap)])
    weights = sum(m.weight.numel() for m in reader.model.modules() if isinstance(m, torch.nn.Linear))
    attention = 4 * config.num_hidden_layers * config.hidden_size * lengths**2
    return float((2 * weights * lengths + attention).sum() / len(examples))


def timings(args: argparse.Namespace, examples: list[Example]) -> dict[str, Any]:
    labels, pool = examples[: args.train], examples[-args.score :]
    for arm in ARMS:
        rates(arm, args, labels[:WARM_UP], pool[:WARM_UP])
    turns = defaultdict(list)
    for arm in ARMS * args.turns:
        for name, rate in rates(arm, args, labels, pool).items():
            print(f"{name}: {rate:.1f} questions a second", file=sys.stderr)
            turns[name].append(round(rate, 2))
    middle = {name: median(values) for name, values in turns.items()}
    result: dict[str, Any] = {f"{name}_per_second": values for name, values in turns.items()}
    for arm in ("stock", "tuned"):
        result[f"train_vs_{arm}"] = middle["train_spanloop"] / middle[f"train_{arm}"]
        result[f"score_vs_{arm}"] = middle["score_spanloop"] / middle[f"score_{arm}"]
        result[f"exact_vs_{arm}"] = middle["score_exact"] / middle[f"score_{arm}"]
    with Reader.load(args.model, args.device) as reader:
        limit = matrix_rate(reader.device, half_precision(reader.device) or torch.float32)
        result["matrix_gflops"] = limit / 1e9
        result["train_share_of_limit"] = 3 * forward_flops(reader, labels) * middle["train_spanloop"] / limit
        result["score_share_of_limit"] = forward_flops(reader, pool) * middle["score_spanloop"] / limit
    return result


def trained_f1(
    arm: str, seed: int, args: argparse.Namespace, examples: list[Example], test: list[Example]
) -> float:
    """A seed draws the labels, the span head and the order of training, the same for all arms."""
    labels = shuffled(examples, seed)[:F1_LABELS]
    with Reader.load(args.model, args.device, seed=seed) as reader:
        if arm == "tuned":
            tuned = baseline(reader, args, tuned=True)
            tuned.train(labels, 2, learning_rate(reader), seed)
            answers = tuned.predict(test)
        else:
            batch = WARM_BATCH if arm == "warm" else F1_LABELS
            train(reader, labels[:batch], Recipe(), seed=seed)
            for old in range(batch, F1_LABELS, batch):
                recipe = Recipe(warm=True)
                replayed = with_replay(labels[: old + batch], labels[:old], recipe, seed + old)
                train(reader, replayed, recipe, seed=seed + old)
            answers = [p.text for p in predict(reader, [example.without_answers() for example in test])]
    f1 = round(float(question_scores(test, answers)[:, 1].mean()), 2)
    print(f"{arm}, seed {seed}: F1 {f1}", file=sys.stderr)
    return f1


def same_picks(args: argparse.Namespace, examples: list[Example]) -> dict[str, float]:
    """The share of the exact path's picks that the 16-bit path makes too, by strategy."""
    pool = [example.without_answers() for example in examples[-args.picks :]]
    with Reader.load(args.model, args.device) as reader:
        if not reader.answers_questions:
            train(reader, examples[:PICKS_LABELS], Recipe(epochs=2), seed=0)
        paths = [dict(zip(pool, predict(reader, pool, exact=exact), strict=True)) for exact in (True, False)]
    keys = np.arange(len(pool))
    candidates = Pool(keys, keys, {}, lambda keys: [pool[key] for key in keys])
    choose = partial(select, candidates, len(pool) // CANDIDATES_PER_PICK, seed=0)

    def picks(strategy: str, path: dict[Question, Prediction]) -> list[int]:
        return [pick.key for pick in choose(strategy=strategy, predict=lambda own: [path[q] for q in own])]

    return {
        f"same_picks_{strategy}": float(np.isin(*(picks(strategy, path) for path in paths)).mean())
        for strategy in ("entropy", "margin", "learnable")
    }


def shuffled(examples: list[Example], seed: int) -> list[Example]:
    return Random(seed).sample(examples, len(examples))


def main() -> None:
    args = parse_arguments()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = choose_device(args.device)
    args.bf16 |= device.type == "cuda"
    examples = shuffled(read_examples(args.data), 0)
    result: dict[str, Any] = {
        "model": "bert-base, random" if args.tokenizer else args.model,
        "device": describe(device),
        "threads": torch.get_num_threads(),
        "baseline_precision": str(torch.bfloat16 if args.bf16 else torch.float32),
        "spanloop_precision": str(half_precision(device) or torch.float32),
    }
    with tempfile.TemporaryDirectory() as folder:
        if args.tokenizer:
            transformers.BertModel(transformers.BertConfig()).save_pretrained(folder)
            transformers.BertTokenizer(tokenizer_file=args.tokenizer).save_pretrained(folder)
            args.model = folder
        if args.turns:
            result |= timings(args, examples)
        if args.f1:
            test = shuffled(read_examples(args.f1), 0)[:F1_QUESTIONS]
            for arm in F1_ARMS:
                result[f"f1_{arm}"] = [trained_f1(arm, seed, args, examples, test) for seed in SEEDS]
        if args.picks:
            result |= same_picks(args, examples)
    result = {name: round(value, 3) if isinstance(value, float) else value for name, value in result.items()}
    print(json.dumps(result) if args.json else "\n".join(f"{name:28}{result[name]}" for name in result))


if __name__ == "__main__":
    main()
