"""Write the file of a new campaign, with the settings that its data calls for."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import py3langid
import yaml
from pydantic_core import PydanticSerializationError, to_jsonable_python

from spanloop.config import DEFAULT_MODEL, FILE_NAME, Config, checked_config, merged
from spanloop.core.addresses import holds_secret, relocated, shown
from spanloop.core.errors import InputError
from spanloop.core.example import Example, passage_key
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.core.source import Source
from spanloop.data import Report, is_path, iter_examples, read_examples, write_examples
from spanloop.data.frames import plain_records
from spanloop.data.write import write_records
from spanloop.learner.sets import (
    NO_GOLD,
    read_data,
    read_existing,
    read_given_sets,
    refuse_workspace_among_documents,
)
from spanloop.sampling import load_strategy

MULTILINGUAL_MODEL = "deepset/xlm-roberta-base-squad2"
LANGUAGE_SAMPLE = 200  # Contexts, spread over the data.
READING_OPTIONS = ("columns", "contexts", "on_invalid", "no_answer")

# Data that was given in memory, by the name of the file that it will be written to: examples, or records.
MemoryTables = dict[str, list[Any]]


@dataclass(frozen=True)
class Survey:
    """What a data set is like, and the settings that follow from it."""

    questions: int
    labelled: int
    contexts: int
    is_english: bool

    @classmethod
    def of(cls, examples: Iterable[Example]) -> "Survey":
        questions = labelled = 0
        openings: dict[int, str] = {}  # Of each passage, with a question on it.
        for example in examples:
            questions += 1
            labelled += example.answers is not None
            openings.setdefault(passage_key(example.context), f"{example.question} {example.context[:200]}")
        is_english = _is_english(list(openings.values()))
        return cls(questions, labelled, len(openings), is_english)

    @property
    def label_source(self) -> str:
        return "oracle" if self.labelled == self.questions else "queue"

    @property
    def model(self) -> str:
        return DEFAULT_MODEL if self.is_english else MULTILINGUAL_MODEL

    def holdout_by(self, has_test_file: bool) -> str:
        return "auto" if has_test_file or self.contexts >= 5 else "question"


def _is_english(texts: Sequence[str]) -> bool:
    """Are most of the texts English? A few of them decide."""
    sample = texts[:: len(texts) // LANGUAGE_SAMPLE + 1]
    return 2 * sum(py3langid.classify(text)[0] == "en" for text in sample) >= len(sample)


def write_template(file: Path, source: Source, test_path: str | None) -> Survey:
    """Write a commented campaign file for the user to fill in. Returns what the pool is like."""
    _refuse_existing(file, "Edit it, or name another file with --config.")
    setting = _as_setting(source, file.parent)
    test_source = Source((test_path or "",), on_invalid=source.on_invalid, no_answer=source.no_answer)
    test_setting = _as_setting(test_source, file.parent) if test_path else {}
    refuse_workspace_among_documents(source, file.parent)
    pool = _survey_files(source)
    test_line = "# test: dev.json"
    if test_path:
        test = _survey_files(test_source)
        unlabelled = test.questions - test.labelled
        if unlabelled and (source.on_invalid == "refuse" or not test.labelled):
            raise InputError(
                f"{test_source} has {counted(unlabelled, 'unlabelled question')}; a test set needs answers. "
                "Leave --test out to have one labelled."
            )
        test_line = (
            f"test: {_yaml(_short(test_setting | ({'limit': 1000} if test.questions > 2000 else {})))}"
        )

    text = Template(files("spanloop.config").joinpath("template.yaml").read_text("utf-8")).substitute(
        name=_yaml(_campaign_name(Path(shown(source.paths[0])).name.split(".")[0])),
        pool=_yaml(_short(setting)),
        counts=f"{counted(pool.questions, 'question')} on {counted(pool.contexts, 'context')}",
        test=test_line,
        by=pool.holdout_by(bool(test_path)),
        model=pool.model,
        source=pool.label_source,
        existing=_yaml(_short(setting)) if 0 < pool.labelled < pool.questions else "labelled.csv",
        max_labels=min(1000, pool.questions),
    )
    with file.open("x", encoding="utf-8") as output:
        output.write(text)
    return pool


def _as_setting(source: Source, folder: Path) -> dict[str, Any]:
    """Restate a source that is seen from the current folder as a section of a campaign file."""
    paths = [_from_folder(path, folder) for path in source.paths]
    files_named = {"questions": source.questions, "answers": source.answers, "contexts": source.contexts}
    section = {
        "path" if source.questions is None else "documents": paths[0] if len(paths) == 1 else paths,
        "query": source.query,
        "columns": source.columns,
        **{key: _from_folder(path, folder) for key, path in files_named.items() if is_path(path)},
        "no_answer": list(source.no_answer),
        "on_invalid": "skip" if source.on_invalid == "skip" else None,
    }
    return {key: value for key, value in section.items() if value}


def _short(section: dict[str, Any]) -> Any:
    return section["path"] if section.keys() == {"path"} else section


def create_campaign(folder: Path, given: Mapping[str, Any]) -> Path:
    """Write a campaign file with these settings, and beside it the data that was given in memory.

    Nothing is written unless all is in order. Returns the file.
    """
    file = folder / FILE_NAME
    _refuse_existing(file, "Open that campaign with `Campaign(folder)`, or choose another folder.")
    tables: MemoryTables = {}
    settings = _plain(_with_file_names(given, folder, tables))
    for name in tables:
        _refuse_existing(folder / name, "Move it away, or choose another folder.")

    try:
        with ExitStack() as undo:
            for new in reversed([one for one in (folder, *folder.parents) if not one.exists()]):
                new.mkdir()
                undo.callback(new.rmdir)
            for name, rows in tables.items():
                undo.callback((folder / name).unlink, missing_ok=True)
                _write_table(folder / name, rows)
            pool = Survey.of(tables.get("pool.jsonl") or _read_pool(settings, file))
            suited = {
                "name": _campaign_name(folder.resolve().name),
                "pool": settings["pool"],
                "holdout": {"by": pool.holdout_by(bool(settings.get("test")))},
                "model": {"name": pool.model},
                "labels": {"source": pool.label_source},
            }
            settings = merged(suited, settings)
            config = checked_config(settings, file)
            _check_as_a_run_would(config, pool)
            file.write_text(yaml.safe_dump(settings, sort_keys=False, allow_unicode=True), encoding="utf-8")
            undo.pop_all()
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}.") from None
    if config.labels.asks_people and pool.labelled and not config.labels.existing:
        say(f"{pool.labelled:,} have answers already: set labels.existing to train on them at no cost.")
    return file


def _check_as_a_run_would(config: Config, pool: Survey) -> None:
    load_strategy(config.sampling.strategy)
    read_given_sets(config)
    read_existing(config)
    if not pool.labelled and not config.labels.asks_people:
        raise InputError(NO_GOLD)


def _write_table(path: Path, rows: list[Any]) -> None:
    if rows and isinstance(rows[0], Example):
        write_examples(path, rows, {e.id: e.columns for e in rows if e.columns})
    else:
        write_records(path, rows)


def _read_pool(settings: Mapping[str, Any], file: Path) -> Iterable[Example]:
    """Read the pool, before the settings that depend on it are known."""
    config = checked_config({key: settings.get(key) for key in ("pool", "workspace")}, file)
    return read_data(config, config.pool)


def _with_file_names(given: Mapping[str, Any], folder: Path, tables: MemoryTables) -> dict[str, Any]:
    """Make every setting that names data or a model's folder name it as the campaign file would."""
    settings = dict(given)
    for key in ("pool", "test"):
        if settings.get(key) is not None:
            settings[key] = _data_setting(settings[key], key, folder, tables)
    if isinstance(unseen := settings.get("unseen"), Mapping):
        settings["unseen"] = {
            name: _data_setting(data, f"unseen-{number}", folder, tables)
            for number, (name, data) in enumerate(unseen.items(), 1)
        }
    if isinstance(labels := settings.get("labels"), Mapping) and labels.get("existing") is not None:
        settings["labels"] = {
            **labels,
            "existing": _data_setting(labels["existing"], "existing", folder, tables),
        }
    model = settings.get("model")
    if (
        isinstance(model, Mapping)
        and is_path(model.get("name"))
        and Path(model["name"]).expanduser().is_dir()
    ):
        settings["model"] = {**model, "name": _from_folder(model["name"], folder)}
    return settings


def _data_setting(data: Any, stem: str, folder: Path, tables: MemoryTables) -> Any:
    """Turn one key's data into paths from the campaign's folder. Data in memory is read into `tables`."""
    if isinstance(data, Mapping) and "documents" in data:
        return _documents_setting(data, stem, folder, tables)
    section = dict(data) if isinstance(data, Mapping) and "path" in data else {"path": data}
    place = section["path"]
    if paths := _paths_from_folder(place, folder):
        section["path"] = paths
    else:
        options = {name: section.pop(name) for name in READING_OPTIONS if name in section}
        section["path"] = f"{stem}.jsonl"
        tables[section["path"]] = read_examples(place, **options)
        if "on_invalid" in options:  # In a test set it also applies to unlabelled rows.
            section["on_invalid"] = options["on_invalid"]
    if is_path(section.get("contexts")):
        section["contexts"] = _from_folder(section["contexts"], folder)
    return _short(section)


def _documents_setting(data: Mapping[str, Any], stem: str, folder: Path, tables: MemoryTables) -> Any:
    """Do the same for documents with their questions and answers."""
    section = {key: value for key, value in data.items() if value is not None}
    if is_path(section.get("questions")):
        section["questions"] = _from_folder(section["questions"], folder)
    for key in ("documents", "answers"):
        if paths := _paths_from_folder(section.get(key), folder):
            section[key] = paths
        elif key in section:
            tables[name := f"{stem}-{key}.jsonl"] = plain_records(section[key])
            section[key] = name
    return section


def _paths_from_folder(place: Any, folder: Path) -> str | list[str] | None:
    """Restate a path or a list of paths. None: it is neither."""
    if is_path(place):
        return _from_folder(place, folder)
    if isinstance(place, Sequence) and place and all(map(is_path, place)):
        return [_from_folder(path, folder) for path in place]
    return None


def _plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Turn paths, tuples and NumPy's numbers into what YAML can hold."""
    try:
        plain: dict[str, Any] = to_jsonable_python(settings, fallback=lambda value: value.item())
    except (AttributeError, ValueError, PydanticSerializationError):
        raise InputError(
            "Settings must be numbers, text, paths, lists or dicts, as in a campaign file."
        ) from None
    return plain


def _survey_files(source: Source) -> Survey:
    report = Report()
    survey = Survey.of(iter_examples(source, report))
    for note in report.notes():
        say(f"{source}: {note}")
    return survey


def _refuse_existing(file: Path, advice: str) -> None:
    if file.exists():
        raise InputError(f"{file} exists already. {advice}")


def _from_folder(path: str | os.PathLike[str], folder: Path) -> str:
    """Restate a path that is relative to the current folder as one relative to the campaign's."""
    if holds_secret(path := os.fspath(path)):
        raise InputError(
            f"{shown(path)}: its address holds a secret, which is not written into a campaign file. "
            "Put the secret or the whole address into an environment variable, and write ${NAME} for it."
        )

    def moved(local: str) -> str:
        is_fixed = local.startswith("~") or os.path.isabs(local)
        return local if is_fixed else os.path.relpath(local, folder.resolve())

    return relocated(path, moved)


def _campaign_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text))[:40] or "spanloop"


def _yaml(value: object) -> str:
    """Write a value on one line, quoted wherever YAML would read it as something else."""
    options: dict[str, Any] = {
        "default_flow_style": True,
        "allow_unicode": True,
        "sort_keys": False,
        "width": 10**6,
    }
    as_list = yaml.safe_dump([value], **options)
    if "\n" in as_list.strip():  # A query of several lines. In double quotes its line ends are escaped.
        as_list = yaml.safe_dump([value], default_style='"', **options)
    return as_list.strip()[1:-1]
