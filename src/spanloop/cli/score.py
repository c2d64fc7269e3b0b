"""`spanloop score`: exact match and F1 of a predictions file."""

import argparse
import json
import zlib

from spanloop.core.addresses import is_address, shown
from spanloop.core.errors import InputError
from spanloop.core.evaluation import question_scores, summarise
from spanloop.core.languages import language_code
from spanloop.core.phrases import counted
from spanloop.core.reporting import warn
from spanloop.data import Report, iter_question_rows, read_examples
from spanloop.data.answers import label
from spanloop.data.streams import read_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="labelled questions")
    parser.add_argument(
        "predictions", metavar="PREDICTIONS", help="JSON of id: answer, or a file that `predict` wrote"
    )
    parser.add_argument("--language", metavar="CODE", help="score by this language's rules, such as de")
    parser.add_argument("--json", action="store_true", help="print it for programs")


def run(args: argparse.Namespace) -> None:
    try:
        language = None if args.language is None else language_code(args.language)
    except ValueError as error:
        raise InputError(f"--language: {error}.") from None
    examples = read_examples(args.gold)
    gold = [example for example in examples if example.answers is not None]
    if not gold:
        raise InputError(f"{shown(args.gold)} has no labelled question.")
    if len(gold) < len(examples):
        warn(f"Left out {counted(len(examples) - len(gold), 'unlabelled question')} of {shown(args.gold)}.")
    predictions = _read(args.predictions)
    answers = [predictions.get(example.id) for example in gold]
    missing, extra = answers.count(None), len(predictions.keys() - {example.id for example in gold})
    summary = summarise(gold, question_scores(gold, answers, language))
    if args.json:
        print(json.dumps(summary | {"questions": len(gold), "missing": missing, "extra": extra}))
        return
    for name in ("em", "f1"):
        low, high = summary[f"{name}_low"], summary[f"{name}_high"]
        print(f"{name.upper()} {summary[name]:.2f} ({low:.1f} to {high:.1f})")
    if "f1_answerable" in summary:
        print(
            f"F1 {summary['f1_answerable']:.2f} on answerable and {summary['f1_unanswerable']:.2f} on "
            f"unanswerable questions. Never answering would score {summary['f1_never_answering']:.2f}."
        )
    print(
        f"{counted(len(gold), 'question')}; {missing:,} without a prediction score 0; "
        f"{counted(extra, 'extra id')} ignored."
    )


def _read(path: str) -> dict[str, str]:
    if not path.lower().endswith((".json", ".json.gz")):
        return _read_table(path)
    if is_address(path):
        raise InputError(f"{shown(path)}: predictions in JSON must be a local file.")
    try:
        predictions = json.loads(read_whole(path))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}.") from None
    if not isinstance(predictions, dict) or not all(isinstance(text, str) for text in predictions.values()):
        raise InputError(f"{path} must map each question's id to the text of its answer.")
    return predictions


def _read_table(path: str) -> dict[str, str]:
    """Read the answers by id. A row that `predict` could not answer has none, and a row may be repeated."""
    found: dict[str, str] = {}
    for row in iter_question_rows(path, Report()):
        if row.fault and "fault" in row.cells:
            continue
        try:
            if row.fault:
                raise InputError(row.fault)
            if (answers := label(row.cells, row.question.context)[0]) is not None:
                text = answers[0].text if answers else ""
                if found.setdefault(row.question.id, text) != text:
                    raise InputError("an earlier row has the same id and another answer")
        except InputError as error:
            raise InputError(f"{row.place}: {error}.") from None
    return found
