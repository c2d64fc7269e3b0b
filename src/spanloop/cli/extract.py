"""`spanloop extract`: one row a document, and one column a question."""

import argparse
from functools import partial
from pathlib import Path

from spanloop.cli.answering import add_model_argument, campaign_config, chosen_model, refuse_own_files
from spanloop.cli.reading import add_columns_argument, add_query_argument, parse_columns
from spanloop.core.phrases import counted
from spanloop.core.source import Source
from spanloop.steps.extract import extract, questions_to_ask


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("documents", metavar="DOCUMENTS", help="a folder, a file, a glob or a table")
    parser.add_argument("out", metavar="OUT", help=".xlsx or .csv; also .tsv, .jsonl or .parquet")
    parser.add_argument("--questions", metavar="FILE", help="the questions to ask (default: the campaign's)")
    add_model_argument(parser)
    add_columns_argument(parser)
    add_query_argument(parser)


def run(args: argparse.Namespace) -> None:
    out = Path(args.out)
    refuse_own_files(args, out)
    questions = args.questions or questions_to_ask(campaign_config(args))
    source = Source((args.documents,), parse_columns(args.columns), query=args.query)
    done = extract(source, questions, out, partial(chosen_model, args))
    print(f"Wrote {counted(done.answers, 'answer')} on {counted(done.documents, 'document')} to {out}.")
    print(f"Flagged for review: {counted(done.to_review, 'answer')}.")
    if done.unreadable:
        print(f"The column `fault` says why {counted(done.unreadable, 'more document')} could not be read.")
