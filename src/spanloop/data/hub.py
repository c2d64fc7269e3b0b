"""Data sets of the Hugging Face Hub, and folders that `datasets` has saved."""

from collections.abc import Iterator
from typing import Any

from spanloop.data import layouts
from spanloop.data.columns import Columns
from spanloop.data.parquet import BATCH
from spanloop.data.paths import HUB, is_saved_dataset
from spanloop.data.report import Report
from spanloop.data.row import Row
from spanloop.errors import InputError


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    dataset = _download(path) if path.startswith(HUB) else _load_folder(path)
    batches = dataset.with_format(None).iter(BATCH)
    yield from layouts.rows(enumerate(_records(batches), 1), "datasets", "row", columns, report)


def _records(batches: Iterator[dict[str, list[Any]]]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        yield from (dict(zip(batch, values, strict=True)) for values in zip(*batch.values(), strict=True))


def _download(address: str) -> Any:
    parts = address.removeprefix(HUB).strip("/").split("/")
    if len(parts) not in (3, 4) or not all(parts):
        raise InputError("write a Hub data set as hf://owner/name/split or hf://owner/name/config/split")
    import datasets

    owner, name, *config, split = parts
    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False  # usage statistics
    try:
        return datasets.load_dataset(f"{owner}/{name}", config[0] if config else None, split=split)
    except Exception as error:  # the network, a login, an unknown split: each has a type of its own
        raise InputError(f"the data set could not be loaded: {error}") from None


def _load_folder(folder: str) -> Any:
    if not is_saved_dataset(folder):
        raise InputError("it is a folder; name its files with a pattern such as *.csv")
    import datasets

    dataset = datasets.load_from_disk(folder)
    if not isinstance(dataset, datasets.DatasetDict):
        return dataset
    if len(dataset) != 1:
        raise InputError(f"it holds the splits {', '.join(map(str, dataset))}; name the folder of one")
    return next(iter(dataset.values()))
