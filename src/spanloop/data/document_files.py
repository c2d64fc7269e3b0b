"""Finding the files of a folder of documents, on this machine or at an address."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from spanloop.core.addresses import is_address, shown
from spanloop.core.errors import InputError
from spanloop.data import remote
from spanloop.data.paths import files_below, is_saved_dataset

# Gives a file's path on this machine, for as long as the context lasts.
Opener = Callable[[], AbstractContextManager[str]]


def local(path: str) -> Opener:
    return lambda: nullcontext(path)


def is_folder(path: str) -> bool:
    if is_address(path):
        return remote.is_folder(path)
    return os.path.isdir(path) and not is_saved_dataset(path)


def is_litter(name: str) -> bool:
    """Is this a file that Word or an operating system has left in a folder?"""
    parts = name.replace(os.sep, "/").lower().split("/")
    if any(part.startswith((".", "~$", "__macosx")) for part in parts):
        return True
    return parts[-1] in ("thumbs.db", "desktop.ini", "")


def folder_files(folder: str) -> dict[str, Opener]:
    """List the files at any depth below a folder, or those at an address, by their relative names."""
    if not is_address(folder):
        return {name.replace(os.sep, "/"): local(os.path.join(folder, name)) for name in files_below(folder)}
    try:
        return {file.name: file.copy for file in remote.files(folder)}
    except InputError as error:
        raise InputError(f"{shown(folder)}: {error}.") from None
