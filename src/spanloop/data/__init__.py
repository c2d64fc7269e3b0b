"""Reading and writing data files. docs/data.md describes the formats."""

from spanloop.core.source import Source
from spanloop.data.answers import NO_ANSWER, row_answers
from spanloop.data.changes import fingerprint
from spanloop.data.origins import Readable, is_path
from spanloop.data.paths import files
from spanloop.data.read import (
    QuestionRow,
    checked_question,
    iter_examples,
    iter_question_rows,
    read_examples,
    read_questions,
    read_rows,
)
from spanloop.data.report import Report
from spanloop.data.row import ANSWERED_BY, Row
from spanloop.data.spans import Located, locate
from spanloop.data.write import write_examples

__all__ = [
    "ANSWERED_BY",
    "NO_ANSWER",
    "Located",
    "QuestionRow",
    "Readable",
    "Report",
    "Row",
    "Source",
    "checked_question",
    "files",
    "fingerprint",
    "is_path",
    "iter_examples",
    "iter_question_rows",
    "locate",
    "read_examples",
    "read_questions",
    "read_rows",
    "row_answers",
    "write_examples",
]
