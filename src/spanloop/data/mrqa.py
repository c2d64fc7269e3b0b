"""MRQA 2019: a question's spans are its `char_spans`, and all its `answers` strings count when scoring."""

from typing import Any

from spanloop.core.errors import InputError


def matches(record: dict[str, Any]) -> bool:
    return "detected_answers" in record


def convert(record: dict[str, Any]) -> dict[str, Any]:
    detected = record["detected_answers"] or []
    # The Hub's copy turns each list of objects into an object of lists.
    groups = detected["char_spans"] if isinstance(detected, dict) else [d["char_spans"] for d in detected]
    spans = dict.fromkeys(
        (start, end)
        for group in groups
        for start, end in (zip(group["start"], group["end"], strict=True) if "start" in group else group)
    )
    texts = record.get("answers") or []
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError("`answers` is not a list of texts")
    return {
        "id": record.get("qid", record.get("id")),
        "question": record.get("question"),
        "context": record.get("context"),
        # Ends are inclusive. No MRQA question is unanswerable, so one without answers is unlabelled.
        "answers": [{"start": start, "end": int(end) + 1} for start, end in spans] or texts or None,
        "gold_texts": texts,
    }
