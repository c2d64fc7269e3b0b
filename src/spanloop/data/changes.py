"""Telling whether a source's data has changed."""

import os

from spanloop.core.addresses import HUB, is_address, shown
from spanloop.core.errors import InputError
from spanloop.core.example import digest
from spanloop.core.source import Source
from spanloop.data import queries, remote
from spanloop.data.document_files import is_litter
from spanloop.data.paths import files, files_below


def fingerprint(source: Source) -> str:
    """Digest the data's versions and the options. It stays when the data's folder is moved.

    No local file is opened. A query is run, and a remote file is fetched if its server tells no version.
    """
    if source.query:
        own: list[object] = [queries.stamp(address, source.query) for address in source.paths]
    else:
        own = [_stamp(path, of_documents=source.questions is not None) for path in files(source)]
    contexts = [_stamp(path) for path in files(Source((source.contexts,)))] if source.contexts else []
    # Ledgers hold this digest, so an option may only add to it where it is used.
    further: list[object] = [_stamp(path) for path in files(Source(tuple(source.further_paths)))]
    if source.questions is not None and not isinstance(source.questions, str):
        further.append(source.questions)
    if source.no_answer:
        further.append(sorted(source.no_answer))
    return digest([own, contexts], sorted(source.columns.items()), source.on_invalid, *further)


def _stamp(path: str, of_documents: bool = False) -> object:
    if path.startswith(HUB):
        return path
    if is_address(path):
        try:
            return [file.stamp() for file in remote.files(path)]
        except InputError as error:
            raise InputError(f"{shown(path)}: {error}") from None
    if os.path.isdir(path):
        is_left_out = is_litter if of_documents else _is_cache
        names = [name for name in files_below(path) if not is_left_out(name)]
        return [(name, _stamp(os.path.join(path, name))) for name in names]
    try:
        status = os.stat(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return os.path.basename(path), status.st_size, status.st_mtime_ns


def _is_cache(name: str) -> bool:
    return os.path.basename(name).startswith(
        "cache-"
    )  # `datasets` leaves these in a folder that it has loaded.
