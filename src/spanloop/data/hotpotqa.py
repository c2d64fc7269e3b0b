"""HotpotQA, as published and as on the Hub. The context is the paragraphs with the supporting facts."""

from typing import Any

from spanloop.core.errors import InputError
from spanloop.data.spans import exact_spans, locate


def matches(record: dict[str, Any]) -> bool:
    context = record.get("context")
    if isinstance(context, dict):
        return "sentences" in context
    return isinstance(context, list) and bool(context) and isinstance(context[0], list)


def convert(record: dict[str, Any]) -> dict[str, Any]:
    paragraphs, facts = record["context"], record.get("supporting_facts") or []
    if isinstance(paragraphs, dict):
        paragraphs = zip(paragraphs["title"], paragraphs["sentences"], strict=True)
    titles = facts["title"] if isinstance(facts, dict) else [title for title, _ in facts]
    # The test set names no supporting facts: there, every paragraph may hold the answer.
    kept = [(title, "".join(sentences)) for title, sentences in paragraphs if title in titles or not titles]
    context, answer = "\n\n".join(text for _, text in kept), record.get("answer")
    cells = {
        "id": record.get("_id", record.get("id")),
        "question": record.get("question"),
        "context": context,
    }
    if isinstance(answer, str) and (starts := _starts_inside_words(context, answer.strip())):
        return cells | {"answers": [{"text": answer.strip(), "answer_start": start} for start in starts]}
    return cells | {"answer": answer}


def _starts_inside_words(context: str, answer: str) -> list[int]:
    """Place an answer that is only part of a longer word. HotpotQA's were copied, so they are meant so."""
    try:
        locate(context, answer)
    except InputError:
        return [start for start, _ in exact_spans(context, answer)] if answer else []
    return []


def is_yes_no(record: dict[str, Any]) -> bool:
    return record.get("answer") in ("yes", "no")
