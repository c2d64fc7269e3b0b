"""Where a command may write."""

import os
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.source import Source
from spanloop.data import files


def check_answers_file(out: Path, extensions: Sequence[str]) -> None:
    """Raise if answers could not be written under this name. It is known before the model has worked."""
    if out.suffix.lower() not in extensions:
        raise InputError(f"{out}: the name must end in one of {', '.join(extensions)}.")
    if not out.absolute().parent.is_dir():
        raise InputError(f"{out}: there is no such folder.")


def is_read_by(source: Source, out: Path) -> bool:
    """Is this one of the files that the source names?"""
    named = Source(_places(source))
    return any(os.path.realpath(path) == os.path.realpath(out) for path in files(named))


def refuse_campaign_files(config: Config, out: Path) -> None:
    """Raise if the campaign reads this file, or would read it once it is there."""
    places = [str(config.file), str(config.folder / "models"), str(config.path(config.model.name))]
    for source in config.sources:
        places += _places(source)
    target = Path(os.path.realpath(out))
    if any(_covers(place, target) for place in places):
        raise InputError(f"{out}: the campaign reads its data from there. Write to another place.")


def _places(source: Source) -> tuple[str, ...]:
    named = filter(None, (*source.paths, source.contexts, *source.further_paths))
    return tuple(place.removeprefix("file://") for place in named)


def _covers(place: str, target: Path) -> bool:
    """Does a path, a folder or a glob take the target in?"""
    real = os.path.realpath(place)
    if target.is_relative_to(real) or target.match(real):
        return True
    if "**" in real and fnmatch(str(target), real.replace("**/", "*")):
        return True
    with suppress(InputError):  # A data file that is missing is not ours to report.
        return any(target.is_relative_to(os.path.realpath(file)) for file in files(Source((place,))))
    return False
