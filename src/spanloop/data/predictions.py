"""The file that `predict` writes: every row and column of its input, and the model's answer beside them."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.example import Answer, digest, question_key
from spanloop.core.review import ModelAnswer
from spanloop.data import streams
from spanloop.data.answers import NO_ANSWER
from spanloop.data.columns import NAMES, plain_name
from spanloop.data.read import QuestionRow
from spanloop.data.row import ANSWERED_BY, set_apart
from spanloop.data.write import whole_file, write_records

ADDED = ("answer", "answer_start", "confidence", "needs_review", ANSWERED_BY, "fault")
# Input columns of these names would be overwritten, or be read back as part of the model's answer.
_LABEL_PARTS = ("answers", "answer_end", "other_answers", "aliases", "is_impossible")
TAKEN = {plain_name(name) for name in (*ADDED, *(name for ours in _LABEL_PARTS for name in NAMES[ours]))}

# A row with its answer. A faulty row has none.
Answered = tuple[QuestionRow, ModelAnswer | None]


def files_beside(out: Path) -> list[Path]:
    """Name the further files that are written. SQuAD's format has no place for more than an answer's text."""
    is_squad = out.suffix.lower() == ".json"
    return [out.with_suffix(f".{name}.json") for name in ("confidences", "needs_review")] if is_squad else []


def model_mark(model: str, answer: str) -> str:
    """Mark an answer as a model's. The check tells later whether a person has typed another over it."""
    return f"{model}, check {digest(answer)[:6]}"


def is_edited(mark: object, answers: Sequence[Answer]) -> bool:
    """Do a row's answers differ from the one that its mark was made for?"""
    _, has_check, check = str(mark).partition(", check ")
    return bool(has_check) and check != digest(answers[0].text if answers else "")[:6]


def write_predictions(
    out: Path, answered: Iterable[Answered], round_number: int, columns: Mapping[str, str]
) -> None:
    """Write the whole file, or leave what was there. `columns` are the names that the user gave for ours."""
    if beside := files_beside(out):
        _write_squad([out, *beside], answered)
    else:
        as_lists = streams.extension(os.fspath(out)) == ".jsonl"
        # A column `question` that was not the one asked must not stand beside the answer under that name.
        taken = TAKEN | {ours for ours, theirs in columns.items() if plain_name(theirs) != ours}
        write_records(out, (_record(row, answer, round_number, taken, as_lists) for row, answer in answered))


def _record(
    row: QuestionRow, answer: ModelAnswer | None, round_number: int, taken: set[str], as_lists: bool
) -> dict[str, Any]:
    record = set_apart(row.given, lambda name: plain_name(name) in taken)
    there = set(map(plain_name, record))
    ours = {"id": row.question.id, "question": row.question.question, "context": row.question.context}
    record |= {name: text for name, text in ours.items() if name not in there}
    if answer and as_lists:  # The Hub's layout.
        spans = [answer] if answer.text else []
        record["answers"] = {
            "text": [one.text for one in spans],
            "answer_start": [one.start for one in spans],
        }
    elif not as_lists:
        record["answer"] = answer and (answer.text or NO_ANSWER)
        record["answer_start"] = answer.start if answer and answer.text else None
    return record | {
        "confidence": answer and answer.confidence,
        "needs_review": answer is None or answer.needs_review,
        ANSWERED_BY: model_mark(f"round {round_number}", answer.text if answer else ""),
        "fault": row.fault,
    }


def _write_squad(paths: list[Path], answered: Iterable[Answered]) -> None:
    """Write three objects by id: of the answers, their confidences, and whether they need review."""
    with ExitStack() as stack:
        files = [
            stack.enter_context(TextIOWrapper(stack.enter_context(whole_file(p)), "utf-8")) for p in paths
        ]
        separator = "\n"
        for file in files:
            file.write("{")
        for name, answer in _by_id(answered):
            for file, value in zip(files, (answer.text, answer.confidence, answer.needs_review), strict=True):
                file.write(f"{separator}{json.dumps(name)}: {json.dumps(value)}")
            separator = ",\n"
        for file in files:
            file.write("\n}")


def _by_id(answered: Iterable[Answered]) -> Iterator[tuple[str, ModelAnswer]]:
    seen: dict[str, int] = {}
    for row, answer in answered:
        if answer is None:
            continue
        name, key = row.question.id, question_key(row.question)
        if name not in seen:
            yield name, answer
        if seen.setdefault(name, key) != key:
            raise InputError(f"{row.place}: two questions have the id {name[:80]!r}. Write .csv or .jsonl.")
