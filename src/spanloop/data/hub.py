"""Data sets of the Hugging Face Hub, and folders that `datasets` has saved."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from spanloop.core.addresses import HUB
from spanloop.core.errors import InputError
from spanloop.core.reporting import muted_logs
from spanloop.data import layouts
from spanloop.data.columns import Columns
from spanloop.data.parquet import BATCH
from spanloop.data.paths import is_saved_dataset
from spanloop.data.report import Report
from spanloop.data.row import Row


def rows(path: str, columns: Columns, report: Report) -> Iterator[Row]:
    with _quiet_datasets():
        dataset = _download(path) if path.startswith(HUB) else _load_folder(path)
    yield from layouts.rows(enumerate(records(dataset), 1), "datasets", "row", columns, report)


def records(dataset: Any) -> Iterator[dict[str, Any]]:
    for batch in dataset.with_format(None).iter(BATCH):
        yield from (dict(zip(batch, values, strict=True)) for values in zip(*batch.values(), strict=True))


def only_split(dataset: Any, advice: str) -> Any:
    """Unwrap a dict of splits that has just one."""
    if not isinstance(dataset, dict):
        return dataset
    if len(dataset) != 1:
        raise InputError(f"it holds the splits {', '.join(map(str, dataset))}; {advice}")
    return next(iter(dataset.values()))


@contextmanager
def _quiet_datasets() -> Iterator[None]:
    """Keep `datasets` and the Hub's client from printing, and leave them as the user had set them."""
    import datasets
    from huggingface_hub import utils as hub_utils

    with ExitStack() as stack:
        for library in (datasets, hub_utils):
            if not library.are_progress_bars_disabled():
                library.disable_progress_bars()
                stack.callback(library.enable_progress_bars)
        stack.enter_context(muted_logs("datasets", "huggingface_hub"))
        yield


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
        raise InputError(
            "it is a folder; name its files with a pattern such as *.csv, "
            "or give `questions` if it holds documents"
        )
    import datasets

    return only_split(datasets.load_from_disk(folder), "name the folder of one")
