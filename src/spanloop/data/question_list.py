"""The questions that are put to every document."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from spanloop.core.addresses import is_address, shown
from spanloop.core.errors import InputError
from spanloop.core.example import digest
from spanloop.core.source import Questions
from spanloop.data import formats, streams
from spanloop.data.columns import Columns
from spanloop.data.document_files import folder_files, local
from spanloop.data.document_text import EXTENSIONS, read_text
from spanloop.data.limits import MAX_CONTEXT, MAX_NAME, MAX_QUESTIONS
from spanloop.data.origins import tables_of
from spanloop.data.report import Report
from spanloop.data.row import checked_text, document_name

# A bullet or a number, which must not be part of the question if the list is to be reordered; then a name.
LINE = re.compile(
    r"(?:[-–—*•]\s+|\(?(?:\d+|[a-z])\)\s*|\d+\.(?:\s+|(?=[^\W\d]))|(?i:q|question):\s*)?"
    r"(?:([\w-]+):(?:\s+|(?=[^\W\d])))?(.+)"
)
NO_QUESTION = re.compile(r"(?i)#.*|[\W_]*|questions?:?")  # A comment, a rule or the list's heading.
YAML_EXTENSIONS = (".yaml", ".yml")

Entry = tuple[Any, Any]  # A name or None, and a text.


@dataclass(frozen=True)
class ListedQuestion:
    text: str
    name: str | None = None

    @property
    def key(self) -> str:
        """Its part of an id, which does not depend on its place in the list."""
        return self.name or digest(wording(self.text))[:8]

    @property
    def heading(self) -> str:
        return self.name or self.text


def wording(text: str) -> str:
    """Reduce a question or its name to what tells it from others."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".?")


def read_question_list(given: Questions, report: Report) -> list[ListedQuestion]:
    """Read the questions of a file, a list or a mapping, in order and each once. Raises InputError."""
    entries = _in_file(given, report) if isinstance(given, str) else _in_value(given)
    try:
        return _checked(entries)
    except InputError as error:
        raise InputError(f"{shown(given) if isinstance(given, str) else 'questions'}: {error}.") from None


def _checked(entries: list[Entry]) -> list[ListedQuestion]:
    by_wording: dict[str, ListedQuestion] = {}
    keys: set[str] = set()
    for name, text in entries:
        question = ListedQuestion(
            checked_text(text, "question", MAX_CONTEXT).strip(),
            None if name is None else checked_text(name, "name of a question", MAX_NAME).strip(),
        )
        if earlier := by_wording.get(wording(question.text)):
            if earlier.name != question.name:
                raise InputError(f"the question named {question.name or earlier.name!r} is there twice")
            continue
        if wording(question.key) in keys:
            raise InputError(f"two questions have the name {question.key!r}")
        by_wording[wording(question.text)] = question
        keys.add(wording(question.key))
    if not by_wording:
        raise InputError("there are no questions")
    if len(by_wording) > MAX_QUESTIONS:
        raise InputError(f"there are more than the limit of {MAX_QUESTIONS:,} questions")
    return list(by_wording.values())


def _in_value(given: Any) -> list[Entry]:
    items = given if isinstance(given, list | tuple) else [given]
    return [entry for one in items for entry in (one.items() if isinstance(one, Mapping) else [(None, one)])]


def _in_file(path: str, report: Report) -> list[Entry]:
    extension = streams.extension(shown(path))
    if extension not in ("", *EXTENSIONS, *YAML_EXTENSIONS):
        return list(_in_table(path, report))
    opener = next(iter(folder_files(path).values())) if is_address(path) else local(path)
    try:
        with opener() as file:
            text = read_text(file, report)[0]
    except Exception as error:  # As for any document.
        raise InputError(f"{shown(path)}: {formats.cause(error)}.") from None
    if extension in YAML_EXTENSIONS:
        return _in_yaml(text, shown(path))
    lines = (line.strip() for line in text.splitlines())
    return [
        (match[1], match[2])
        for line in lines
        if not NO_QUESTION.fullmatch(line) and (match := LINE.fullmatch(line))
    ]


def _in_yaml(text: str, name: str) -> list[Entry]:
    import yaml

    try:
        return _in_value(yaml.load(text, yaml.BaseLoader) or [])  # With this loader every value is text.
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{name}: it is not valid YAML; put a question with a colon in quotes.") from None


def _in_table(path: str, report: Report) -> Iterator[Entry]:
    for table, read in tables_of(path):
        for row in read(Columns([("question",)]), Report(encodings=report.encodings)):
            if row.fault or "question" not in row.cells:
                raise InputError(f"{table}, {row.place}: {row.fault or 'the question is empty'}.")
            yield document_name(row.cells, ("name", "id")), row.cells["question"]
