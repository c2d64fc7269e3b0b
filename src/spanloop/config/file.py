"""Read a campaign file, and say in plain words what is wrong with it."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import ValidationError

from spanloop.config.section import Section
from spanloop.config.settings import Config
from spanloop.core.errors import InputError

FILE_NAME = "spanloop.yaml"
MAX_BYTES = 1_000_000


def load_config(path: str | os.PathLike[str], overrides: Mapping[str, Any] | None = None) -> Config:
    """Read and check a campaign file, with `overrides` laid over its settings."""
    file = Path(path).expanduser().absolute()
    return checked_config(merged(_read(file), overrides or {}), file)


def checked_config(settings: Mapping[str, Any], file: Path) -> Config:
    """Check the settings that `file` holds or is about to hold. Raises InputError for the first fault."""
    if "file" in settings:
        raise InputError(f"{file.name}: unknown key `file`.")
    name = re.sub(r"\W+", "-", file.stem).strip("-") or "spanloop"
    try:
        return Config.model_validate({**settings, "name": settings.get("name") or name, "file": file})
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and is the better thing to name.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise InputError(f"{file.name}: {_explain(fault)}") from None


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:  # YAML readers let the last one win, which could drop a budget unseen.
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is set twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _read(file: Path) -> dict[str, Any]:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{file} is too large to be a campaign file.")
        settings = yaml.load(file.read_bytes(), _Loader)
    except FileNotFoundError:
        raise InputError(
            f"There is no {file}. Write one with `spanloop init POOL`, or give --config."
        ) from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{file.name}{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name} cannot be read as YAML: {error}.") from None
    if not isinstance(settings, dict):
        raise InputError(f"{file.name} must hold settings, the least of which is `pool: FILE`.")
    return settings


def merged(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Lay `overrides` over `base`, section by section."""
    settings = dict(base)
    for key, value in overrides.items():
        both_sections = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        settings[key] = merged(base[key], value) if both_sections else value
    return settings


def _explain(fault: Any) -> str:
    # Pydantic adds the branch of a union to the location.
    key = ".".join(str(part) for part in fault["loc"] if not re.search(r"\[|^constrained-|^int$", str(part)))
    if fault["type"] == "extra_forbidden":
        return f"unknown key `{key}`. Did you mean `{_nearest(key)}`?"
    if fault["type"] == "missing":
        return f"`{key}` is required."
    if fault["type"] == "model_type":
        return f"`{key}` must be a section of `key: value` lines."
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return f"`{key}`: {message}." if key else f"{message}."


def _nearest(key: str) -> str:
    """Find the known key most like this one. The last word counts twice: it may be in the wrong section."""

    def likeness(known: str) -> float:
        pairs = ((key.split(".")[-1], known.split(".")[-1]), (key, known))
        return sum(difflib.SequenceMatcher(None, ours.lower(), theirs).ratio() for ours, theirs in pairs)

    set_name = key.split(".")[1] if key.startswith("unseen.") else "NAME"
    return max((known.replace("unseen.", f"unseen.{set_name}.") for known in _keys(Config)), key=likeness)


def _keys(section: type[Section]) -> Iterator[str]:
    for name, field in section.model_fields.items():
        if not field.exclude:
            yield name
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, Section):
                yield from (f"{name}.{key}" for key in _keys(kind))
