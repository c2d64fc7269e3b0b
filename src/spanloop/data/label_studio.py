"""Label Studio's JSON export. Skips, drafts and predictions are not labels."""

import re
from typing import Any

from spanloop.errors import InputError

NO_ANSWER_CHOICE = re.compile(r"no[ _-]?answer|unanswerable|not answerable|impossible", re.IGNORECASE)


def matches(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "question" not in record


def convert(task: dict[str, Any]) -> dict[str, Any]:
    data = dict(task["data"])
    data["id"] = next(
        (i for i in (data.pop("example_id", None), data.get("id")) if i is not None), task.get("id")
    )
    annotations = [note for note in task.get("annotations") or [] if not note.get("was_cancelled")]
    values = [region.get("value", {}) for note in annotations for region in note.get("result") or []]
    spans = [value for value in values if "start" in value and "end" in value]
    if any(NO_ANSWER_CHOICE.search(choice) for value in values for choice in value.get("choices", [])):
        if spans:
            raise InputError("its annotations give both a span and no answer")
        return data | {"answers": []}
    # Answers that were imported with the task are not the annotators'.
    return {key: value for key, value in data.items() if not key.lower().startswith("answer")} | {
        "answers": spans or None
    }
