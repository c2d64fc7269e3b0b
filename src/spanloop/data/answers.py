"""A row's label, from the many shapes in which files hold answers."""

import ast
import json
import re
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from spanloop.data.limits import MAX_CONTEXT
from spanloop.data.row import Row, as_text, is_blank
from spanloop.data.spans import locate
from spanloop.errors import InputError
from spanloop.example import Answer

NO_ANSWER = "[no answer]"

Span = tuple[Any, Any, Any]  # text, start and end, as the file has them

NUMERAL = re.compile(r"(?<![\w.,])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?")


def row_answers(row: Row, context: str) -> tuple[Answer, ...] | None:
    """The answers of a row in `context`: None when unlabelled, () when unanswerable. Raises InputError."""
    if row.fault:
        raise InputError(row.fault)
    return label(row.cells, context)[0]


def label(cells: dict[str, Any], context: str) -> tuple[tuple[Answer, ...] | None, int]:
    """The answers, and how many of them were repaired."""
    spans = _spans(cells, context)
    impossible = _flag(cells["is_impossible"]) if "is_impossible" in cells else None
    if not spans:
        # Annotation tools export an open question as not impossible, with no answers.
        return (() if impossible or (spans is not None and impossible is None) else None), 0
    if impossible:
        raise InputError("it is marked as unanswerable, but has an answer")
    answers: list[Answer] = []
    repairs = 0
    for text, start, end in spans:
        if text is not None and not isinstance(text, str):
            text = _as_written(text, context, _offset(start))
        found, repaired = locate(context, text, _offset(start), _offset(end))
        answers += found
        repairs += repaired
    return tuple(answers), repairs


def aliases(cells: dict[str, Any], answers: tuple[Answer, ...] | None) -> tuple[str, ...]:
    value = cells.get("aliases", [])
    if isinstance(value, str):
        value = _literal(value) if value.lstrip().startswith("[") else [value]
    if not isinstance(value, list) or not all(isinstance(alias, str) for alias in value):
        raise InputError("the aliases are not a list of texts")
    # `answers` strings of MRQA: those that are a span's text count already.
    texts = {answer.text for answer in answers or ()} if "gold_texts" in cells else ()
    return (*value, *dict.fromkeys(text for text in cells.get("gold_texts", ()) if text not in texts))


def _spans(cells: dict[str, Any], context: str) -> list[Span] | None:
    value = cells.get("answers", cells.get("answer"))
    if value in ([], {"text": [], "answer_start": []}):
        value = cells.get("answer", value)
    start, end = cells.get("answer_start"), cells.get("answer_end")
    if isinstance(value, str):
        if value.strip().lower() == NO_ANSWER and (start is None or value not in context):
            return []
        is_list = "answers" in cells and value.strip() == "[]"
        if is_list or (value.lstrip().startswith(("[", "{")) and value.strip() not in context):
            value = _literal(value, default=value)
    if isinstance(start, str) and start.startswith("["):
        start = _literal(start)
    spans = _unpack(value, start, end)
    if "other_answers" in cells and spans:
        others = cells["other_answers"]
        spans += _unpack(_literal(others) if isinstance(others, str) else others, None, None) or []
    return spans


def _unpack(value: Any, start: Any, end: Any) -> list[Span] | None:
    if isinstance(value, dict):
        value, start, end = _fields(value)
    if not isinstance(value, list):
        spans = [(value, start[0] if isinstance(start, list) and len(start) == 1 else start, end)]
    elif any(isinstance(item, dict) for item in value):
        spans = [_fields(item) if isinstance(item, dict) else (item, None, None) for item in value]
    else:
        spans = list(zip(value, _column(start, len(value)), _column(end, len(value)), strict=True))
    filled = [(None if is_blank(t) else t, s, e) for t, s, e in spans if not _is_placeholder(t, s, e)]
    # An empty text at -1 is a common way to say "unanswerable"; other empty texts say nothing.
    said_none = isinstance(value, list) and all(start == -1 for _, start, _ in spans)
    return filled if filled or said_none else None


def _is_placeholder(text: Any, start: Any, end: Any) -> bool:
    return is_blank(text) and (is_blank(start) or is_blank(end) or start == end)


def _fields(answer: dict[Any, Any]) -> Span:
    fields = answer if "text" in answer else {str(key).lower(): value for key, value in answer.items()}
    text = fields.get("text", fields.get("answer_text", fields.get("answer")))
    start = fields.get("answer_start", fields.get("start"))
    end = fields.get("answer_end", fields.get("end"))
    if text is None and end is None and "text" not in fields:
        raise InputError("an answer has no `text`")
    return text, start, end


def _column(offsets: Any, length: int) -> list[Any]:
    if is_blank(offsets) or offsets == []:
        return [None] * length
    offsets = offsets if isinstance(offsets, list) else [offsets]
    if length and len(offsets) != length:
        raise InputError(f"it has {length} answer texts but {len(offsets)} offsets")
    return offsets[:length]


def _offset(value: Any) -> int | None:
    if type(value) is int:
        return value
    if is_blank(value):
        return None
    # 12, 12.0 or 12,0; or 1,200 with any mark between the thousands, since an offset has no fraction.
    text = as_text(value).strip() if isinstance(value, str | float) else ""
    if re.fullmatch(r"[1-9]\d{0,2}([,.'’\s]\d{3}){1,2}", text) and isinstance(value, str):
        return int(re.sub(r"\D", "", text))
    if re.fullmatch(r"[+-]?\d{1,12}([.,]\d*)?([eE]\+?0?\d)?", text):
        number = Decimal(text.replace(",", "."))
        if number == int(number):
            return int(number)
    raise InputError("answer_start or answer_end is not a whole number")


def _flag(value: Any) -> bool:
    word = as_text(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError("is_impossible is neither true nor false")
    return word in ("true", "yes", "1")


def _as_written(value: Any, context: str, start: int | None) -> str:
    """The text of an answer that a spreadsheet stored as a number: 2.5 for "2.50", 0.4 for "40%"."""
    if isinstance(value, date | time | timedelta):
        text = str(value).removesuffix(" 00:00:00")
        if text not in context:
            raise InputError("the answer was turned into a date; format the column as text and retype it")
        return text
    if not isinstance(value, int | float):
        raise InputError("the answer is not text")
    numerals = [numeral for numeral in NUMERAL.finditer(context) if value == _value(numeral[0])]
    if not numerals:
        return as_text(value)
    return min(numerals, key=lambda numeral: abs(numeral.start() - (start or 0)))[0]


def _value(numeral: str) -> float:
    return float(numeral.replace(",", "").replace("%", "e-2"))


def _literal(cell: str, default: Any = None) -> Any:
    """A list or mapping that was written into one cell as JSON, or printed by Python or NumPy."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        pass
    try:
        if len(cell) <= MAX_CONTEXT:
            return _evaluated(ast.parse(cell.strip(), mode="eval").body)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        pass
    if default is None:
        raise InputError("a cell that should hold a list cannot be read as one")
    return default


def _evaluated(node: ast.expr) -> Any:
    if isinstance(node, ast.Call) and node.args:  # array([...], dtype=object), np.int64(3)
        return _evaluated(node.args[0])
    if isinstance(node, ast.List | ast.Tuple):
        return [_evaluated(item) for item in node.elts]
    if isinstance(node, ast.Dict):
        return {_evaluated(k): _evaluated(v) for k, v in zip(node.keys, node.values, strict=True) if k}
    return ast.literal_eval(node)
