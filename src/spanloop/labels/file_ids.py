"""Which asked question a row of a returned file means."""

import math
import re

from spanloop.core.errors import InputError
from spanloop.core.example import Question
from spanloop.core.words import words
from spanloop.data import Row
from spanloop.data.row import as_text
from spanloop.data.tables import SPREADSHEET_ERRORS

LONGEST_CELL = 16_000  # Spreadsheets cut a text at 32,767 characters, and our workbooks split it before that.


class Asked:
    """Matches by id, also when a spreadsheet has made 7 of the id 007."""

    def __init__(self, questions: dict[int, Question]) -> None:
        self.questions = questions
        self._by_name = {question.id: i for i, question in questions.items()}
        self._by_text: dict[str, list[int]] = {}
        self._by_number: dict[float | None, list[int]] = {}
        for i, question in questions.items():
            self._by_text.setdefault(_plain(question.question), []).append(i)
            self._by_number.setdefault(_number(question.id), []).append(i)

    def find(self, row: Row) -> int:
        """Find the row's question. Files number their rows alike, so any texts in it must fit too."""
        question_id = self._by_id(row)
        question = self.questions[question_id]
        for column, text in (("question", question.question), ("context", question.context)):
            if column in row.cells and not _is_cell_of(as_text(row.cells[column]), text):
                raise InputError(
                    f"its {column} is not the one that was asked under this id; "
                    "if only that cell was edited, delete the column"
                )
        return question_id

    def _by_id(self, row: Row) -> int:
        if "id" not in row.cells:
            raise InputError("it has no id")
        named, number = self._by_name.get(row.cells["id"]), _number(row.cells["id"])
        same_text = self._by_text.get(_plain(row.cells.get("question", "")), [])
        if named is not None and (named in same_text or not same_text):
            return named
        if same_text:  # A long number keeps six digits when a spreadsheet saves it.
            rounded = 1e-5 if number and abs(number) >= 1e11 else 0
            found = [i for i in same_text if _is_close(_number(self.questions[i].id), number, rounded)]
        else:
            found = [] if number is None else self._by_number.get(number, [])
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError("its id was turned into a number that fits several questions")
        if named is not None:
            raise InputError("its id and its question do not belong together; was one column sorted alone?")
        raise InputError("the campaign has not asked a question with this id")


def _is_cell_of(cell: str, text: str) -> bool:
    """Is this the text, as a spreadsheet or another encoding may have left it?"""
    if cell in SPREADSHEET_ERRORS or words(cell) == words(text):
        return True
    if len(cell) >= LONGEST_CELL:
        return _ascii(text).startswith(_ascii(cell))
    # An encoding that lacks a letter puts a question mark or another sign in its place.
    lost_letters = not text.isascii() and (cell.isascii() or 2 * len(_ascii(text)) > len(text))
    return lost_letters and _ascii(cell) == _ascii(text)


def _ascii(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _plain(text: object) -> str:
    return "".join(as_text(text).casefold().split())


def _number(name: str) -> float | None:
    try:
        number = float(name.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _is_close(one: float | None, other: float | None, tolerance: float) -> bool:
    return one is not None and other is not None and math.isclose(one, other, rel_tol=tolerance)
