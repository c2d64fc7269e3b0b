"""Tell the user what is going on. Nothing here goes to Prefect or MLflow."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

# Called with the work done so far and the work in all.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    pass


class Reporter:
    """Receives what spanloop has to say, and drops it. Override the methods whose news you want."""

    def say(self, text: str) -> None:
        """Take a line of news, such as a round's scores."""

    def warn(self, text: str) -> None:
        """Take a line about a fault that does not stop the work."""

    def progress(self, description: str) -> AbstractContextManager[Progress]:
        """Follow a long piece of work. The context gives a function that is told how far it has come."""
        return nullcontext(no_progress)


class ConsoleReporter(Reporter):
    """Prints as the command line does."""

    def say(self, text: str) -> None:
        print(text, flush=True)

    def warn(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    @contextmanager
    def progress(self, description: str) -> Iterator[Progress]:
        """Show a bar with the time left, which vanishes when done. Only a terminal or a notebook shows it."""
        from rich import progress  # Slow to import, and `status` shows no bar.
        from rich.console import Console

        console = Console(stderr=True)
        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
        )
        shown = sys.stderr.isatty() or console.is_jupyter
        with progress.Progress(
            *columns, console=console, transient=True, refresh_per_second=2, disable=not shown
        ) as bar:
            task = bar.add_task(description, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)


# A flow's parameters must be plain values, so the reporter reaches the steps through the context.
_reporter: ContextVar[Reporter] = ContextVar("reporter")
_CONSOLE = ConsoleReporter()


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    """Send all news to this reporter while the block lasts. Outside such a block it is printed."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


def say(text: str) -> None:
    _reporter.get(_CONSOLE).say(text)


def warn(text: str) -> None:
    _reporter.get(_CONSOLE).warn(text)


def progress_bar(description: str) -> AbstractContextManager[Progress]:
    return _reporter.get(_CONSOLE).progress(description)


@contextmanager
def muted_logs(*libraries: str) -> Iterator[None]:
    """Keep libraries from printing their logs. Import them first, since that sets their levels anew."""
    levels = {logger: logger.level for logger in map(logging.getLogger, libraries)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
