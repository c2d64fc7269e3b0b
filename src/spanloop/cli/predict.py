"""`spanloop predict`: answers, with confidences, from the champion."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from spanloop.campaign.outputs import check_answers_file, is_read_by
from spanloop.cli.answering import add_model_argument, chosen_model, refuse_own_files
from spanloop.cli.reading import add_query_argument, add_reading_arguments, parse_columns
from spanloop.core.errors import InputError
from spanloop.core.phrases import counted
from spanloop.core.reporting import warn
from spanloop.data import QuestionRow, Report, Source, iter_question_rows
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
    add_model_argument(parser)
    add_reading_arguments(parser)
    add_query_argument(parser)


def run(args: argparse.Namespace) -> None:
    out = Path(args.out)
    source = Source((args.data,), parse_columns(args.columns), args.contexts, query=args.query)
    _check_output(out, source, args)
    report = Report()
    rows = iter_question_rows(source, report)
    first = next(rows, None)  # A file that cannot be read is refused before the model is loaded.
    if first is None:
        raise InputError(f"{source}: there are no questions.")
    model = chosen_model(args)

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
    check_answers_file(out, EXTENSIONS)
    for path in (out, *files_beside(out)):
        if is_read_by(source, path):
            raise InputError(f"{path} holds the questions. Write the answers to another file.")
        refuse_own_files(args, path)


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
