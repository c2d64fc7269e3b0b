"""Which files a source means, and whether they have changed."""

import glob
import os
from pathlib import Path

from spanloop.core.errors import InputError
from spanloop.core.example import digest
from spanloop.core.source import Source

HUB = "hf://"


def files(source: Source) -> list[str]:
    """The source's files, folders and Hub addresses, each once, with globs expanded in sorted order."""
    return list(dict.fromkeys(match for path in source.paths for match in _matches(os.fspath(path))))


def _matches(path: str) -> list[str]:
    if path.startswith(HUB) or os.path.exists(path):
        return [path]
    # The folders that exist are meant literally, even one named "notes [old]".
    folder = next((parent for parent in Path(path).parents if os.path.isdir(parent)), Path())
    found = glob.glob(str(Path(path).relative_to(folder)), root_dir=folder, recursive=True)
    # Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
    found = [str(folder / name) for name in sorted(found) if not os.path.basename(name).startswith("~$")]
    found = [name for name in found if not os.path.isdir(name) or is_saved_dataset(name)]
    if not found:
        raise InputError(f"{path}: {'no file matches' if glob.escape(path) != path else 'no such file'}")
    return found


def is_saved_dataset(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in ("state.json", "dataset_dict.json"))


def files_below(folder: str) -> list[str]:
    """The files at any depth that are not hidden, relative to the folder."""
    names = glob.glob("**", root_dir=folder, recursive=True)
    return sorted(name for name in names if os.path.isfile(os.path.join(folder, name)))


def fingerprint(source: Source) -> str:
    """Changes when the files or the options do, but not when their folder is moved. Opens no file."""
    documents = files(Source((source.contexts,))) if source.contexts else []
    stamps = [[_stamp(path) for path in paths] for paths in (files(source), documents)]
    return digest(stamps, sorted(source.columns.items()), source.on_invalid)


def _stamp(path: str) -> object:
    if path.startswith(HUB):
        return path
    if os.path.isdir(path):
        # `datasets` leaves cache files in a saved folder that it has loaded.
        names = [name for name in files_below(path) if not os.path.basename(name).startswith("cache-")]
        return [(name, _stamp(os.path.join(path, name))) for name in names]
    try:
        status = os.stat(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return os.path.basename(path), status.st_size, status.st_mtime_ns
