"""The models that a run holds in memory, so that it reads each from the disk at most once."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from spanloop.core.errors import InputError

if TYPE_CHECKING:
    from spanloop.reader.model import Reader


@dataclass(frozen=True)
class StartingModel:
    """A checkpoint as it came, on the CPU. Rounds train copies of its reader."""

    checkpoint: str
    revision: str
    head_seed: int
    reader: "Reader"


class ReaderCache:
    """It holds one starting model and one trained model, and imports torch only when it loads one."""

    def __init__(self) -> None:
        self._start: StartingModel | None = None
        self._trained: dict[Path, Reader] = {}

    def start(self, checkpoint: str, revision: str | None, head_seed: int) -> StartingModel:
        """Get a starting model at this revision, or at its current one."""
        start = self._start
        if (
            start
            and (start.checkpoint, start.head_seed) == (checkpoint, head_seed)
            and revision in (None, start.revision)
        ):
            return start
        self._start = _load_start(checkpoint, revision, head_seed)
        return self._start

    def trained(self, folder: Path) -> "Reader | None":
        """Get the model that was saved in this folder, if it is still in memory."""
        return self._trained.get(folder)

    def keep(self, folder: Path, reader: "Reader") -> None:
        """Hold a trained model, in place of the one before."""
        if self.trained(folder) is not reader:
            self.drop_trained()
            self._trained[folder] = reader

    def take(self, folder: Path) -> "Reader":
        """Hand the trained model over to a caller who keeps it or changes it."""
        return self._trained.pop(folder)

    def drop_trained(self) -> None:
        while self._trained:
            self._trained.popitem()[1].close()

    def close(self) -> None:
        self._start = None
        self.drop_trained()


def _load_start(checkpoint: str, revision: str | None, head_seed: int) -> StartingModel:
    from spanloop.reader.model import Reader
    from spanloop.reader.revisions import current_revision

    # The Hub keeps every revision, and a folder only its last.
    if revision is None or Path(checkpoint).is_dir():
        found = current_revision(checkpoint)
        if revision not in (None, found):
            raise InputError(
                f"The files in {checkpoint} have changed since a round started from them, so its model "
                "cannot be trained again. Put the earlier files back, and give the new ones another folder."
            )
        revision = found
    reader = Reader.load(checkpoint, "cpu", seed=head_seed, revision=revision)
    return StartingModel(checkpoint, revision, head_seed, reader)
