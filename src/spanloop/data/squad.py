"""SQuAD 1.1 and 2.0: articles hold paragraphs, which hold questions."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from spanloop.core.example import Example

OUR_TITLE = "spanloop"  # Of the one article that we write.


def flatten(paragraph: dict[str, Any]) -> Iterator[Any]:
    """The paragraph's questions, each with its context. Anything but an object is passed on as it is."""
    shared = {key: value for key, value in paragraph.items() if key not in ("qas", "id")}
    questions = paragraph["qas"]
    for question in questions if isinstance(questions, list) else [questions]:
        yield shared | question if isinstance(question, dict) else question


def write(file: TextIO, examples: Iterable[Example], extras: Mapping[str, Mapping[str, object]]) -> None:
    # Only neighbours share a paragraph, so that the questions keep their order.
    paragraphs: list[dict[str, Any]] = []
    for example in examples:
        if not paragraphs or paragraphs[-1]["context"] != example.context:
            paragraphs.append({"context": example.context, "qas": []})
        question: dict[str, object] = {"id": example.id, "question": example.question}
        if example.answers is not None:
            question["answers"] = [{"text": a.text, "answer_start": a.start} for a in example.answers]
            question["is_impossible"] = not example.answers
        if example.aliases:
            question["aliases"] = example.aliases
        if example.document:
            question["context_id"] = example.document
        paragraphs[-1]["qas"].append({**question, **extras.get(example.id, {})})
    document = {"version": "v2.0", "data": [{"title": OUR_TITLE, "paragraphs": paragraphs}]}
    file.write(json.dumps(document, ensure_ascii=False, default=str) + "\n")
