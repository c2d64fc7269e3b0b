"""Answer every question on every document, and write one row a document."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from spanloop.campaign.outputs import check_answers_file, is_read_by
from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.example import Question
from spanloop.core.reporting import warn
from spanloop.core.source import Questions, Source
from spanloop.data import Readable, Report, iter_examples
from spanloop.data.documents import Document, iter_documents
from spanloop.data.extraction import EXTENSIONS, AnsweredDocument, write_extraction
from spanloop.data.question_list import ListedQuestion, read_question_list
from spanloop.serving.model import Model

# Documents are answered in parts of at most so many questions and characters, which bounds the memory.
PART_QUESTIONS, PART_CHARACTERS = 4096, 10_000_000
EARLIER = ".spanloop-earlier"  # Hidden, so that its files are never taken for documents.
FEW_QUESTIONS = 50  # A pool with more distinct questions does not ask the same of every passage.


@dataclass(frozen=True)
class Extraction:
    """What the written file holds."""

    documents: int = 0  # That were read.
    unreadable: int = 0  # Further documents, whose rows say why.
    answers: int = 0
    to_review: int = 0  # Of the answers.


def questions_to_ask(config: Config | None) -> Questions:
    """Find the campaign's questions: those put to its documents, or the few that its pool repeats."""
    if config is None:
        raise InputError("There is no campaign file to take the questions from. Name them with --questions.")
    source = config.source(config.pool)
    if source.questions is not None:
        return source.questions
    texts: dict[str, None] = {}
    for example in iter_examples(source):
        texts[example.question] = None
        if len(texts) > FEW_QUESTIONS:
            raise InputError(
                f"The pool has more than {FEW_QUESTIONS} different questions. "
                "Name those to ask with --questions, or in Python with `questions`."
            )
    return list(texts)


def extract(
    documents: Readable | Source, questions: Questions, out: Path, load: Callable[[], Model]
) -> Extraction:
    """Write the whole file, or leave what was there. Faulty input is refused before the model is loaded."""
    check_answers_file(out, EXTENSIONS)
    report, counts = Report(), Counter[str]()
    asked = read_question_list(questions, report)
    source = replace(documents if isinstance(documents, Source) else Source(()), questions=questions)
    if is_read_by(source, out):
        raise InputError(f"{out} holds the documents or the questions. Write the answers to another file.")
    found = iter_documents(documents, report, ignored=[str(out), *source.further_paths])
    first = next(found)
    model = load()
    if out.is_file():
        warn(f"The earlier {out.name} is kept as {_keep_copy(out)}.")
    write_extraction(out, asked, _answered(model, chain([first], found), asked, counts))
    for note in report.notes():
        warn(note)
    return Extraction(**counts)


def _keep_copy(out: Path) -> Path:
    """Copy a file that is about to be replaced, since a person may have corrected it."""
    folder = out.parent / EARLIER
    folder.mkdir(exist_ok=True)
    copy = next(path for n in count(1) if not (path := folder / f"{out.stem}-{n}{out.suffix}").exists())
    shutil.copy2(out, copy)
    return copy


def _answered(
    model: Model, documents: Iterator[Document], asked: Sequence[ListedQuestion], counts: Counter[str]
) -> Iterator[AnsweredDocument]:
    while part := _next_part(documents, len(asked)):
        questions = [
            Question("", one.text, document.text) for document in part if not document.fault for one in asked
        ]
        given = iter(model.predict(questions) if questions else ())
        for document in part:
            answers = [] if document.fault else [next(given) for _ in asked]
            if document.scans:  # The answer may stand on a page that the model has not seen.
                answers = [
                    answer if answer.text else replace(answer, needs_review=True) for answer in answers
                ]
            counts["unreadable" if document.fault else "documents"] += 1
            counts.update(answers=len(answers), to_review=sum(answer.needs_review for answer in answers))
            yield document, answers


def _next_part(documents: Iterator[Document], questions: int) -> list[Document]:
    part, characters = [], 0
    for document in documents:
        part.append(document)
        characters += questions * len(document.text)
        if questions * len(part) >= PART_QUESTIONS or characters >= PART_CHARACTERS:
            break
    return part
