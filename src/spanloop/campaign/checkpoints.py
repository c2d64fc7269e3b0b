"""Rounds' model folders. They are a cache: a missing or damaged one is trained again from the ledger."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from spanloop.config import Config
from spanloop.core.errors import SpanloopError
from spanloop.core.example import digest
from spanloop.ledger.rounds import Round

MANIFEST = "SHA256SUMS"


def root(config: Config) -> Path:
    return config.folder / "models" / config.name


def folder(config: Config, round_: Round) -> Path:
    role = "" if round_.role == "round" else f"-{round_.role}"
    # A ledger restored from a backup numbers its next rounds as before, but not at the same time.
    return root(config) / f"round-{round_.number}{role}-{digest(round_.id, round_.opened_at)[:8]}"


def package_folder(config: Config, round_: Round) -> Path:
    """Where `serve` keeps a round's package."""
    checkpoint = folder(config, round_)
    return checkpoint.with_name(f"{checkpoint.name}-package")


def is_among(config: Config, checkpoint: str, rounds: Iterable[Round]) -> bool:
    """Is this checkpoint the model of one of these rounds?"""
    return Path(checkpoint).resolve() in {folder(config, round_).resolve() for round_ in rounds}


def is_whole(checkpoint: Path) -> bool:
    try:
        return (checkpoint / MANIFEST).read_bytes() == _sums(checkpoint)
    except OSError:
        return False


def write(checkpoint: Path, save: Callable[[Path], None]) -> None:
    """Save a model so that its folder appears whole, or not at all."""
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=checkpoint.parent) as scratch:
            draft = Path(scratch) / "model"
            save(draft)
            (draft / MANIFEST).write_bytes(_sums(draft))
            shutil.rmtree(checkpoint, ignore_errors=True)
            os.rename(draft, checkpoint)
    except Exception as error:  # The Rust libraries that write the files raise no OSError.
        raise SpanloopError(
            f"Cannot save the model in {checkpoint.parent}: {error}. If the disk is full, make room and "
            "run again. No label is lost."
        ) from error


def keep_only(config: Config, needed: Iterable[Round | None]) -> None:
    """Delete the folders of all other rounds, and what a killed run left behind."""
    kept = {place(config, round_) for round_ in needed if round_ for place in (folder, package_folder)}
    for path in {*root(config).glob("round-*"), *root(config).glob(".draft-*")} - kept:
        shutil.rmtree(path, ignore_errors=True)


def _sums(checkpoint: Path) -> bytes:
    lines = []
    for path in sorted(checkpoint.iterdir()):
        if path.name != MANIFEST and not path.name.startswith(".") and path.is_file():
            with path.open("rb") as file:
                lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    return "".join(lines).encode()
