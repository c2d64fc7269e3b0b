"""Label Studio's JSON export. Skips, drafts and predictions are not labels."""

from typing import Any

from spanloop.errors import InputError

NO_ANSWER_CHOICES = {"no answer", "unanswerable", "impossible"}


def matches(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict)


def convert(task: dict[str, Any]) -> dict[str, Any]:
    data = dict(task["data"])
    data["id"] = next(
        (i for i in (data.pop("example_id", None), data.get("id")) if i is not None), task.get("id")
    )
    annotations = [note for note in task.get("annotations") or [] if not note.get("was_cancelled")]
    values = [region.get("value", {}) for note in annotations for region in note.get("result") or []]
    spans = [value for value in values if "start" in value and "end" in value]
    choices = {choice.lower().replace("_", " ") for value in values for choice in value.get("choices", [])}
    if choices & NO_ANSWER_CHOICES:
        if spans:
            raise InputError("its annotations give both a span and no answer")
        data["answers"] = []
    elif spans:
        data["answers"] = spans
    return data
