"""`spanloop predict`: answers, with confidences, from the champion."""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from spanloop.api import Campaign
from spanloop.campaign.outputs import refuse_campaign_files
from spanloop.cli.reading import add_reading_arguments, parse_columns
from spanloop.config import load_config
from spanloop.core.errors import InputError
from spanloop.core.phrases import counted
from spanloop.core.reporting import ConsoleReporter, warn
from spanloop.data import QuestionRow, Report, Source, files, iter_question_rows
from spanloop.data.predictions import Answered, files_beside, write_predictions
from spanloop.data.write import EXTENSIONS
from spanloop.serving.model import Model

# The input is answered in parts of at most so many rows and characters, which bounds the memory.
PART_ROWS, PART_CHARACTERS = 4096, 10_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="questions with their contexts")
    parser.add_argument(
        "out", metavar="OUT", help=".json for SQuAD predictions; .jsonl, .csv, .tsv, .xlsx, .parquet"
    )
    parser.add_argument("--model", metavar="FOLDER", help="answer with what `package` wrote, which is faster")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> None:
    out, source = Path(args.out), Source((args.data,), parse_columns(args.columns), args.contexts)
    _check_output(out, source, args)
    report = Report()
    rows = iter_question_rows(source, report)
    first = next(rows, None)  # A file that cannot be read is refused before the model is loaded.
    if first is None:
        raise InputError(f"{args.data}: there are no questions.")
    if args.model:
        from spanloop.serving.packaged import load_model

        model = load_model(args.model)
    else:
        model = Campaign(args.config, reporter=ConsoleReporter()).champion()

    counts: Counter[str] = Counter()
    write_predictions(
        out, _answered(model, chain([first], rows), counts, report), model.round, source.columns
    )
    written = " and ".join(map(str, [out, *files_beside(out)]))
    print(f"Wrote {counted(counts['answers'], 'answer')} from round {model.round} to {written}.")
    print(f"Of those, {counts['to review']:,} need review.")
    if report.skipped:
        warn(f"Could not answer {counted(report.skipped, 'row')}. The first: {report.faults[0]}")


def _check_output(out: Path, source: Source, args: argparse.Namespace) -> None:
    if out.suffix.lower() not in EXTENSIONS:
        raise InputError(f"{out}: the name must end in one of {', '.join(EXTENSIONS)}.")
    if not out.absolute().parent.is_dir():
        raise InputError(f"{out}: there is no such folder.")
    for path in (out, *files_beside(out)):
        if any(os.path.realpath(given) == os.path.realpath(path) for given in files(source)):
            raise InputError(f"{path} holds the questions. Write the answers to another file.")
        if args.model and path.resolve().parent == Path(args.model).resolve():
            raise InputError(f"{path} is in the model's folder. Write the answers to another place.")
        if not args.model or os.path.exists(args.config):
            refuse_campaign_files(load_config(args.config), path)


def _answered(
    model: Model, rows: Iterator[QuestionRow], counts: Counter[str], report: Report
) -> Iterator[Answered]:
    """Answer the rows in order. The answers are counted in `counts`, and faulty rows noted in `report`."""
    while part := _next_part(rows):
        questions = [row.question for row in part if not row.fault]
        answers = iter(model.predict(questions) if questions else ())
        for row in part:
            answer = None if row.fault else next(answers)
            if answer:
                counts.update({"answers": 1, "to review": answer.needs_review})
            else:
                report.skip(f"{row.place}: {row.fault}.")
            yield row, answer


def _next_part(rows: Iterator[QuestionRow]) -> list[QuestionRow]:
    part, characters = [], 0
    for row in rows:
        part.append(row)
        characters += len(row.question.context)
        if len(part) == PART_ROWS or characters >= PART_CHARACTERS:
            break
    return part
