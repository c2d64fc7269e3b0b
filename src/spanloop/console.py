"""What a run shows on the terminal. Nothing here goes to Prefect or MLflow."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from spanloop.reader.prediction import Progress


def say(text: str) -> None:
    print(text, flush=True)


def warn(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar with the time left, which vanishes when done. Only a terminal shows it."""
    from rich import progress  # Slow to import, and `status` shows no bar.
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=2,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
