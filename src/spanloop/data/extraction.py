"""The file that `extract` writes: one row a document, and four columns a question."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spanloop.core.pages import PAGE_BREAK, page_at
from spanloop.core.review import ModelAnswer
from spanloop.data.answers import NO_ANSWER
from spanloop.data.documents import Document
from spanloop.data.escapes import ESCAPED, ID_COPY
from spanloop.data.question_list import ListedQuestion
from spanloop.data.row import set_apart
from spanloop.data.write import write_records
from spanloop.data.xlsx import Sheet

EXTENSIONS = (".xlsx", ".csv", ".tsv", ".jsonl", ".parquet")
DETAILS = ("confidence", "page", "needs_review")
OURS = ("document", "needs_review", "fault", ESCAPED, ID_COPY)

# A document with an answer to each question. One that could not be read has none.
AnsweredDocument = tuple[Document, Sequence[ModelAnswer]]


def write_extraction(
    out: Path, questions: Sequence[ListedQuestion], answered: Iterable[AnsweredDocument]
) -> None:
    headings = list(set_apart(dict.fromkeys(one.heading for one in questions), _is_ours))
    sheet = Sheet("Answers", dict.fromkeys(("document", *headings, "fault"), 35), frozen_at="B2")
    write_records(out, (_record(document, answers, headings) for document, answers in answered), sheet)


def _is_ours(name: str) -> bool:
    return name in OURS or name.endswith(tuple(f": {detail}" for detail in DETAILS))


def _record(document: Document, answers: Sequence[ModelAnswer], headings: Sequence[str]) -> dict[str, Any]:
    needs_review = bool(document.remark) or any(answer.needs_review for answer in answers)
    record: dict[str, Any] = {"document": document.name, "needs_review": needs_review}
    for place, heading in enumerate(headings):
        names = (heading, *(f"{heading}: {detail}" for detail in DETAILS))
        cells = _cells(document, answers[place]) if answers else (None, None, None, True)
        record.update(zip(names, cells, strict=True))
    record["fault"] = document.remark
    return record | set_apart(document.columns or {}, lambda name: name in record or name in OURS)


def _cells(document: Document, answer: ModelAnswer) -> tuple[str, float, int | None, bool]:
    page = page_at(document.text, answer.start) if answer.text and document.has_pages else None
    text = answer.text.replace(PAGE_BREAK, "\n") or NO_ANSWER
    return text, round(answer.confidence, 4), page, answer.needs_review
