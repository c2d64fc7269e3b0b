"""Which files a source means."""

import glob
import os
from pathlib import Path

from spanloop.core.addresses import HUB, is_address
from spanloop.core.errors import InputError
from spanloop.core.source import Source


def files(source: Source) -> list[str]:
    """The source's files, folders and addresses, each once, with local globs expanded in sorted order."""
    return list(dict.fromkeys(match for path in source.paths for match in _matches(os.fspath(path))))


def _matches(path: str) -> list[str]:
    if path.startswith(HUB) or is_address(path) or os.path.exists(path):
        return [path]
    folder = fixed_folder(path)
    found = glob.glob(str(Path(path).relative_to(folder)), root_dir=folder, recursive=True)
    # Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
    found = [str(folder / name) for name in sorted(found) if not os.path.basename(name).startswith("~$")]
    found = [name for name in found if not os.path.isdir(name) or is_saved_dataset(name)]
    if not found:
        raise InputError(f"{path}: {'no file matches' if glob.escape(path) != path else 'no such file'}")
    return found


def fixed_folder(path: str) -> Path:
    """Find the folder that a glob starts from. Those that exist are meant literally, even "notes [old]"."""
    return next((parent for parent in Path(path).parents if os.path.isdir(parent)), Path())


def is_saved_dataset(folder: str) -> bool:
    marks = (("state.json", "dataset_info.json"), ("dataset_dict.json",))
    return any(all(os.path.isfile(os.path.join(folder, name)) for name in names) for names in marks)


def files_below(folder: str) -> list[str]:
    """The files at any depth that are not hidden, relative to the folder."""
    names = glob.glob("**", root_dir=folder, recursive=True)
    return sorted(name for name in names if os.path.isfile(os.path.join(folder, name)))
