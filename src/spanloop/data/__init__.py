"""Reading and writing data files. docs/data.md describes the formats."""

from spanloop.core.source import Source
from spanloop.data.answers import NO_ANSWER, row_answers
from spanloop.data.paths import files, fingerprint
from spanloop.data.read import Readable, is_path, iter_examples, read_examples, read_questions, read_rows
from spanloop.data.report import Report
from spanloop.data.row import ANSWERED_BY, Row
from spanloop.data.spans import Located, locate
from spanloop.data.write import write_examples

__all__ = [
    "ANSWERED_BY",
    "NO_ANSWER",
    "Located",
    "Readable",
    "Report",
    "Row",
    "Source",
    "files",
    "fingerprint",
    "is_path",
    "iter_examples",
    "locate",
    "read_examples",
    "read_questions",
    "read_rows",
    "row_answers",
    "write_examples",
]
