"""Where a command may write."""

import os
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.source import Source
from spanloop.data import files


def refuse_campaign_files(config: Config, out: Path) -> None:
    """Raise if the campaign reads this file, or would read it once it is there."""
    places = [str(config.file), str(config.folder / "models"), str(config.path(config.model.name))]
    for source in config.sources:
        places += filter(None, (*source.paths, source.contexts))
    target = Path(os.path.realpath(out))
    if any(_covers(place, target) for place in places):
        raise InputError(f"{out}: the campaign reads its data from there. Write to another place.")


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
