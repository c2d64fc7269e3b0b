"""`spanloop predict`: answers, with confidences, from the champion."""

import argparse
import json
import os
from pathlib import Path

from spanloop.api import Campaign
from spanloop.campaign.outputs import refuse_campaign_files
from spanloop.cli.reading import add_reading_arguments, parse_columns
from spanloop.config import load_config
from spanloop.core.errors import InputError
from spanloop.core.example import Answer, Example
from spanloop.core.phrases import counted
from spanloop.core.reporting import ConsoleReporter
from spanloop.data import ANSWERED_BY, Source, files, iter_examples, write_examples
from spanloop.data.write import EXTENSIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="questions with their contexts")
    parser.add_argument(
        "out", metavar="OUT", help=".json for SQuAD predictions; .jsonl, .csv, .tsv, .xlsx, .parquet"
    )
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    out, source = Path(args.out), Source((args.data,), parse_columns(args.columns), args.contexts)
    if out.suffix.lower() not in EXTENSIONS:
        raise InputError(f"{out}: the name must end in one of {', '.join(EXTENSIONS)}.")
    if not out.absolute().parent.is_dir():
        raise InputError(f"{out}: there is no such folder.")
    if any(os.path.realpath(path) == os.path.realpath(out) for path in files(source)):
        raise InputError(f"{out} holds the questions. Write the answers to another file.")
    config, beside = load_config(args.config), out.with_suffix(".confidences.json")
    refuse_campaign_files(config, out)
    if out.suffix.lower() == ".json":
        refuse_campaign_files(config, beside)
    questions = [example.without_answers() for example in iter_examples(source)]

    model = Campaign(args.config, reporter=ConsoleReporter()).champion()
    best = dict(zip((question.id for question in questions), model.predict(questions), strict=True))
    written = str(out)
    if out.suffix.lower() == ".json":  # The official format has no place for a confidence.
        out.write_text(json.dumps({name: answer.text for name, answer in best.items()}, indent=0))
        beside.write_text(json.dumps({name: answer.confidence for name, answer in best.items()}, indent=0))
        written += f", and their confidences to {beside}"
    else:
        answered = (
            Example(q.id, q.question, q.context, (Answer(a.text, a.start),) if a.text else ())
            for q, a in zip(questions, best.values(), strict=True)
        )
        write_examples(
            out,
            answered,
            {
                name: {"confidence": answer.confidence, ANSWERED_BY: f"round {model.round}"}
                for name, answer in best.items()
            },
        )
    print(f"Wrote {counted(len(best), 'answer')} from round {model.round} to {written}.")
