"""Open a campaign: its settings, and its ledger."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from spanloop.campaign.state import State, read_state
from spanloop.config import Config, load_config
from spanloop.core.errors import InputError
from spanloop.core.example import digest
from spanloop.data import fingerprint
from spanloop.ledger import Ledger, facts, file_url, parse_url
from spanloop.reader.cache import ReaderCache


class OpenCampaign:
    """What every step works on: the settings as they were when it was opened, the ledger, and its models.

    It is no dataclass, or Prefect would go through all its fields whenever a task is given it.
    """

    def __init__(self, config: Config, ledger: Ledger) -> None:
        with ledger.read() as db:
            self.config = config.with_defaults(facts.read(db).defaults)
        self.ledger = ledger
        self.readers = ReaderCache()

    def state(self, look_at_files: bool = False) -> State:
        new_data = look_at_files and self.has_new_data()
        with self.ledger.read() as db:
            return read_state(db, self.config, new_data)

    def started(self) -> State:
        """Read the state, for a command that has no meaning before the first run."""
        state = self.state()
        if state.facts.files is None:
            raise InputError(
                f"The campaign {self.config.name} has not started yet. Start it with `spanloop run`."
            )
        return state

    def has_new_data(self) -> bool:
        """Have the data files changed since they were taken in? Raises InputError if one is missing."""
        with self.ledger.read() as db:
            return facts.read(db).files != files_key(self.config)

    def close(self) -> None:
        self.readers.close()


@contextmanager
def open_campaign(path: str | os.PathLike[str], create: bool = True) -> Iterator[OpenCampaign]:
    """Open the campaign of this file. Without `create`, a ledger that is not there reads as empty."""
    config = load_config(path)
    if config.ledger_url is None:
        url = file_url(config.folder / "ledger.db")
    else:
        url = parse_url(config.ledger_url, config.file.parent)
    with (
        closing(Ledger.open(url, config.name, create)) as ledger,
        closing(OpenCampaign(config, ledger)) as campaign,
    ):
        yield campaign


def files_key(config: Config, queries: bool = True) -> str:
    """Digest the data files' sizes and times, the `queries`' results, and how the data is taken in."""
    named = {"pool": config.pool, "existing": config.labels.existing}
    named |= {f"set {name}": data for name, data in config.given_sets.items()}
    stamps = [
        (name, fingerprint(config.source(data)), data.limit)
        for name, data in named.items()
        if data and (queries or not data.query)
    ]
    return digest(*stamps, config.holdout.key, config.labels.asks_people)
