"""A row's label, from the many shapes in which files hold answers."""

from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.example import Answer
from spanloop.data.cells import as_flag, as_literal, as_offset, as_written
from spanloop.data.row import Row, is_blank
from spanloop.data.spans import locate

NO_ANSWER = "[no answer]"

Span = tuple[Any, Any, Any]  # text, start and end, as the file has them


def row_answers(row: Row, context: str) -> tuple[Answer, ...] | None:
    """The answers of a row in `context`: None when unlabelled, () when unanswerable. Raises InputError."""
    if row.fault:
        raise InputError(row.fault)
    return label(row.cells, context, resaved=True)[0]


def label(
    cells: dict[str, Any], context: str, resaved: bool = False
) -> tuple[tuple[Answer, ...] | None, int]:
    """The answers, and how many were repaired. `resaved`: a spreadsheet may have respelled numbers."""
    spans = _spans(cells, context)
    impossible = as_flag(cells["is_impossible"]) if "is_impossible" in cells else None
    if not spans:
        # Annotation tools export an open question as not impossible, with no answers.
        return (() if impossible or (spans is not None and impossible is None) else None), 0
    if impossible:
        raise InputError("it is marked as unanswerable, but has an answer")
    answers: list[Answer] = []
    repairs = 0
    for text, start, end in spans:
        start = as_offset(start)
        if text is not None and (resaved or not isinstance(text, str)):
            text = as_written(text, context, start)
        found, repaired = locate(context, text, start, as_offset(end))
        answers += found
        repairs += repaired
    return tuple(answers), repairs


def aliases(cells: dict[str, Any], answers: tuple[Answer, ...] | None) -> tuple[str, ...]:
    value = cells.get("aliases", [])
    if isinstance(value, str):
        value = as_literal(value) if value.lstrip().startswith("[") else [value]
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
            value = as_literal(value, default=value)
    if isinstance(start, str) and start.startswith("["):
        start = as_literal(start)
    spans = _unpack(value, start, end)
    if "other_answers" in cells and spans:
        others = cells["other_answers"]
        spans += _unpack(as_literal(others) if isinstance(others, str) else others, None, None) or []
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
