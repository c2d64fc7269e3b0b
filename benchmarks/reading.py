"""Time and memory to read and check a pool, by format and size.

    python benchmarks/reading.py [--formats jsonl csv] [--sizes 100000 1000000]

The pool is invented and shaped like SQuAD: five answered questions on each context of about 750 characters.
Each read runs in a fresh process, and its time is CPU time.
"""

import argparse
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from spanloop.core.example import Answer, Example
from spanloop.data import Source, iter_examples, write_examples

FORMATS = ["jsonl", "jsonl.gz", "json", "csv", "tsv", "parquet", "xlsx"]
LETTERS = "aaabcdeeeefghiiiklmnnoooprrssttuwy" * 30 + "é"


def invented(size):
    rng = random.Random(0)
    words = ["".join(rng.choices(LETTERS, k=rng.randint(2, 9))) for _ in range(5000)]
    for number in range(size):
        if number % 5 == 0:
            passage = rng.choices(words, k=115)
            context = " ".join(passage)
        word = rng.choice(passage)
        question = " ".join(rng.choices(words, k=9)) + "?"
        yield Example(f"q{number:023x}", question, context, (Answer(word, context.index(word)),))


def write(path, size):
    write_examples(path, invented(size))


def read(path):
    start = time.process_time()
    count = sum(1 for _ in iter_examples(Source((str(path),))))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return count, time.process_time() - start, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--formats", nargs="+", default=FORMATS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    args = parser.parse_args()
    print("| format | questions | file, MB | CPU seconds | peak memory, MB |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for extension in args.formats:
            for size in args.sizes:
                path = Path(folder, f"pool.{extension}")
                fresh.submit(write, path, size).result()
                count, seconds, peak = fresh.submit(read, path).result()
                figures = f"{count:,} | {path.stat().st_size / 1e6:,.0f} | {seconds:.1f} | {peak / 1e6:,.0f}"
                print(f"| {extension} | {figures} |", flush=True)
                path.unlink()


if __name__ == "__main__":
    main()
