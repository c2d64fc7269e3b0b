"""The command line. Each command is a module with `add_arguments` and `run`, imported on demand."""

import argparse
import atexit
import gc
import io
import os
import sys
import threading
import warnings
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from typing import Any

from spanloop.core.errors import InputError, SpanloopError

COMMANDS = {
    "demo": "run a whole campaign on the bundled sample",
    "init": "write a spanloop.yaml that suits the data",
    "check": "read data files; report counts, repairs and faults",
    "run": "advance the campaign as far as it can go",
    "status": "where the campaign stands, and what to do next",
    "annotate": "serve the labelling page",
    "export": "write the labels, or the open batch",
    "import": "take answers back from a file",
    "retract": "withdraw labels by question id or annotator",
    "forget": "erase questions for good",
    "compare": "simulate strategies against each other on gold labels",
    "report": "write an HTML report for whoever holds the budget",
    "ui": "start the MLflow UI and print the link to this campaign's charts",
    "schedule": "serve the campaign as a scheduled Prefect deployment",
    "promote": "pin the champion to a round, or release the pin",
    "predict": "answer questions with the champion",
    "extract": "answer every question on every document, one row a document",
    "errors": "scores by slice, and the champion's wrong answers",
    "audit": "rank the training labels by how doubtful they are",
    "feedback": "take questions and corrections from production in",
    "distil": "train a small, fast student on the champion's answers",
    "package": "write the champion for fast answering without torch",
    "serve": "answer questions over HTTP",
    "score": "exact match and F1 of a predictions file",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. It returns 2 for a user's mistake, 1 for another failure and 130 after Ctrl-C."""
    if argv is None:  # The process is ours.
        _collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal's encoding must not fail a round.
    debug = bool(os.environ.get("SPANLOOP_DEBUG"))
    try:
        with warnings.catch_warnings(action=None if debug else "ignore"):
            args = _parse(sys.argv[1:] if argv is None else argv)
            return args.run(args) or 0
    except KeyboardInterrupt:
        print("\nInterrupted. No label is lost; run the same command again to resume.", file=sys.stderr)
        if argv is None:  # The process is ours to end.
            _exit_soon(130)
        return 130
    except BrokenPipeError:  # As in `spanloop status | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if debug:
            raise
        print(f"spanloop: {_message(error)}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1


def _collect_rarely() -> None:
    """Save the garbage collector from going again and again through the million objects that imports make."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _exit_soon(code: int) -> None:
    """End the process within seconds. After an interrupt, Python can wait for ever on Prefect's threads."""
    timer = threading.Timer(3, os._exit, [code])
    timer.daemon = True
    timer.start()


def _message(error: Exception) -> str:
    if isinstance(error, SpanloopError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    first_line = str(error).partition("\n")[0]
    return f"unexpected {type(error).__name__}: {first_line} (SPANLOOP_DEBUG=1 shows where it arose)"


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="spanloop", description="Active learning for extractive question answering."
    )
    config: dict[str, Any] = {"metavar": "FILE", "help": "the campaign file (default: spanloop.yaml)"}
    parser.add_argument("--config", default="spanloop.yaml", **config)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name not in ("demo", "check", "score"):
            command.add_argument("--config", default=argparse.SUPPRESS, **config)
        if name in argv:
            module = import_module(f"spanloop.cli.{name}_" if iskeyword(name) else f"spanloop.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv or ["--help"])


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: object, **named: object) -> None:
        from importlib.metadata import version

        print(f"spanloop {version('spanloop')}")
        parser.exit()
