"""Label Studio's JSON export. Skips, drafts and predictions are not labels."""

import re
from typing import Any

from spanloop.core.errors import InputError

NO_ANSWER_CHOICE = re.compile(r"no[ _-]?answer|unanswerable|not answerable|impossible", re.IGNORECASE)


def matches(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "question" not in record


def fields(task: dict[str, Any]) -> dict[str, Any]:
    """The task's data, less any answers that were imported with it: those are not the annotators'."""
    data = {key: value for key, value in task["data"].items() if not key.lower().startswith("answer")}
    ids = (data.pop("example_id", None), data.get("id"), task.get("id"))
    return data | {"id": next((name for name in ids if name is not None), None)}


def convert(task: dict[str, Any]) -> dict[str, Any]:
    given = task.get("annotations") or task.get("completions") or []  # The latter before version 1.0.
    annotations = [note for note in given if not (note.get("was_cancelled") or note.get("skipped"))]
    values = [region.get("value", {}) for note in annotations for region in note.get("result") or []]
    spans = [value for value in values if "start" in value and "end" in value]
    if any(NO_ANSWER_CHOICE.search(choice) for value in values for choice in value.get("choices", [])):
        if spans:
            raise InputError("its annotations give both a span and no answer")
        return fields(task) | {"answers": []}
    return fields(task) | {"answers": spans or None}
