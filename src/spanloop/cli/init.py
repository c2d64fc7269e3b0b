"""`spanloop init`: write a commented campaign file that suits the data."""

import argparse
import os
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path
from string import Template

import yaml

from spanloop.cli.reading import add_reading_arguments, parse_columns
from spanloop.config import DEFAULT_MODEL, Sampling
from spanloop.data import Report, Source, iter_examples
from spanloop.errors import InputError
from spanloop.example import passage_key
from spanloop.phrases import counted

MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pool", nargs="+", metavar="POOL", help="the questions: files, a glob or hf://owner/name/split"
    )
    parser.add_argument(
        "--test", metavar="FILE", help="labelled questions to measure on (default: hold some out)"
    )
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    target = Path(args.config).absolute()
    if target.exists():
        raise InputError(f"{args.config} exists already. Edit it, or name another file with --config.")
    columns = parse_columns(args.columns)
    pool = _survey(Source(tuple(args.pool), columns, args.contexts))
    test = _survey(Source((args.test,))) if args.test else None
    if test and test["labelled"] < test["questions"]:
        missing = counted(test["questions"] - test["labelled"], "unlabelled question")
        raise InputError(
            f"{args.test} has {missing}; a test set needs answers. Leave --test out to have one labelled."
        )

    def relative(path: str) -> str:
        return (
            path if path.startswith("hf://") or os.path.isabs(path) else os.path.relpath(path, target.parent)
        )

    paths = [relative(path) for path in args.pool]
    options = {"columns": columns, "contexts": args.contexts and relative(args.contexts)}
    options = {key: value for key, value in options.items() if value}
    short = paths[0] if len(paths) == 1 else paths
    oracle = pool["labelled"] == pool["questions"]
    text = Template(files("spanloop.cli").joinpath("template.yaml").read_text("utf-8")).substitute(
        name=_yaml("-".join(re.findall(r"\w+", Path(args.pool[0]).name.split(".")[0]))[:40] or "spanloop"),
        pool=_yaml({"path": short, **options} if options else short),
        counts=f"{counted(pool['questions'], 'question')} on {counted(pool['contexts'], 'context')}",
        test=_test_line(relative(args.test), test["questions"]) if test else "# test: dev.json",
        by="context" if test or pool["contexts"] >= 5 else "question",
        model=MULTILINGUAL_MODEL if 2 * pool["other script"] > pool["contexts"] else DEFAULT_MODEL,
        batch=Sampling().batch_size(pool["questions"]),
        source="oracle" if oracle else "queue",
        existing=_yaml(short) if pool["labelled"] and not oracle else "labelled.csv",
        max_labels=min(1000, pool["questions"]),
    )
    with target.open("x", encoding="utf-8") as file:
        file.write(text)
    who = (
        "the gold oracle reveals its answers a batch at a time"
        if oracle
        else "people will be asked for answers"
    )
    print(f"Wrote {args.config}. The pool has {counted(pool['questions'], 'question')}; {who}.")
    if pool["labelled"] and not oracle:
        print(f"{pool['labelled']:,} have answers already: set labels.existing to train on them at no cost.")
    print("Fill in stop.max_labels and labels.cost_per_label, then start with `spanloop run`.")


def _survey(source: Source) -> Counter[str]:
    report, passages = Report(), set()
    counts: Counter[str] = Counter()
    for example in iter_examples(source, report):
        counts.update(questions=1, labelled=example.answers is not None)
        if (key := passage_key(example.context)) not in passages:
            passages.add(key)
            # Past Latin and its accents, an English model reads little but unknown tokens.
            letters = [letter for letter in example.context[:200] if letter.isalpha()]
            counts.update(
                {"contexts": 1, "other script": 2 * sum(c > "\u024f" for c in letters) > len(letters)}
            )
    for note in report.notes():
        print(f"{', '.join(source.paths)}: {note}")
    return counts


def _test_line(path: str, questions: int) -> str:
    return f"test: {_yaml({'path': path, 'limit': 1000} if questions > 2000 else path)}"


def _yaml(value: object) -> str:
    """On one line, and quoted wherever YAML would read it as something else."""
    return yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**6
    ).strip()[1:-1]
