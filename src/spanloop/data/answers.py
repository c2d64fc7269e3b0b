"""A row's label, from the many shapes in which files hold answers."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.example import Answer
from spanloop.data.cells import as_flag, as_literal, as_offset, as_written
from spanloop.data.row import Row, is_blank
from spanloop.data.spans import Located, locate

NO_ANSWER = "[no answer]"
# SubjQA and QuAC end every context with such a word, and mark it where there is no answer.
MARKERS = frozenset({"answernotfound", "cannotanswer"})
GOES_ON = re.compile(r"[ -]+\w|\s+[a-z]|\.\s*\d")  # As in "no more", or "No. 5".
EMPTY: tuple[Any, ...] = ([], {"text": [], "answer_start": []})

Span = tuple[Any, Any, Any]  # text, start and end, as the file has them
Finder = Callable[[str, str | None, int | None, int | None], Located]


def markers_with(further: Iterable[str]) -> frozenset[str]:
    """List the texts that mean no answer, in the form that `label` takes."""
    return MARKERS | {text.strip().lower() for text in further}


def row_answers(row: Row, context: str) -> tuple[Answer, ...] | None:
    """The answers of a row in `context`: None when unlabelled, () when unanswerable. Raises InputError."""
    if row.fault:
        raise InputError(row.fault)
    return label(row.cells, context, resaved=True)[0]


def label(
    cells: dict[str, Any],
    context: str,
    resaved: bool = False,
    markers: frozenset[str] = MARKERS,
    find: Finder = locate,
) -> tuple[tuple[Answer, ...] | None, int, list[str]]:
    """Give a row's answers, how many were repaired, and the texts beside them that are no span.

    `resaved`: a person has typed them, so all must be spans, and a spreadsheet may have respelled numbers.
    """
    spans = _spans(cells, context, markers)
    impossible = as_flag(cells["is_impossible"]) if "is_impossible" in cells else None
    if not spans:
        # Annotation tools export an open question as not impossible, with no answers.
        return (() if impossible or (spans is not None and impossible is None) else None), 0, []
    answers: list[Answer] = []
    unplaced: list[str] = []
    repairs, fault = 0, None
    for text, start, end in spans:
        if isinstance(text, str) and text.strip().lower() in markers:
            continue
        if type(start) is not int or end is not None:
            start, end = map(as_offset, _one_range(start, end))
        if text is None and start is not None and context[start:end].strip().lower() in markers:
            continue
        if impossible:
            raise InputError("it is marked as unanswerable, but has an answer")
        if text is not None and (resaved or not isinstance(text, str)):
            text = as_written(text, context, start)
        try:
            found, repaired = find(context, text, start, end)
            if start is None and (resaved or find is not locate):
                found = _unless_typed_no(found, context)
        except InputError as error:
            if resaved or text is None:
                raise
            unplaced.append(text.strip())
            fault = fault or error
            continue
        answers += found
        repairs += repaired
    if fault and not answers:
        raise fault
    return tuple(answers), repairs, unplaced


def _unless_typed_no(found: tuple[Answer, ...], context: str) -> tuple[Answer, ...]:
    """Keep a typed "no" from becoming the first word of "no later than". "Allergies: none" is an answer."""
    if found[0].text.lower() not in ("no", "none"):
        return found
    if alone := tuple(answer for answer in found if not GOES_ON.match(context, answer.end)):
        return alone
    raise InputError(
        f"{found[0].text!r} only begins phrases in its context; for no answer write {NO_ANSWER}, "
        "and for that very word give its answer_start"
    )


def aliases(cells: dict[str, Any], answers: tuple[Answer, ...] | None) -> tuple[str, ...]:
    if "aliases" not in cells and "gold_texts" not in cells:
        return ()
    value = cells.get("aliases", [])
    if isinstance(value, str):
        value = as_literal(value) if value.lstrip().startswith("[") else [value]
    if not isinstance(value, list) or not all(isinstance(alias, str) for alias in value):
        raise InputError("the aliases are not a list of texts")
    # `answers` strings of MRQA: those that are a span's text count already.
    if "gold_texts" not in cells or answers == ():
        return tuple(value)
    texts = {answer.text for answer in answers or ()}
    return (*value, *dict.fromkeys(text for text in cells["gold_texts"] if text not in texts))


def _spans(cells: dict[str, Any], context: str, markers: frozenset[str]) -> list[Span] | None:
    value = cells.get("answers", cells.get("answer"))
    if value in EMPTY:
        value = cells.get("answer", value)
    start, end = cells.get("answer_start"), cells.get("answer_end")
    if isinstance(value, str):
        if value.strip().lower() == NO_ANSWER and (start is None or value not in context):
            return []
        if value.strip().lower() in markers:  # One such as "[none]" is no list.
            return [(value, None, None)]
        is_list = value.strip() == "[]" and ("answers" in cells or start == "[]")
        if is_list or (value.lstrip().startswith(("[", "{")) and value.strip() not in context):
            value = as_literal(value, default=value)
    if isinstance(start, str) and start.lstrip().startswith(("[", "(")):
        start = as_literal(start)
    if isinstance(end, str) and end.lstrip().startswith("["):
        end = as_literal(end)
    spans = _unpack(value, start, end)
    if "other_answers" in cells and spans:
        others = cells["other_answers"]
        spans += _unpack(as_literal(others) if isinstance(others, str) else others, None, None) or []
    return spans


def _unpack(value: Any, start: Any, end: Any) -> list[Span] | None:
    if isinstance(value, dict):
        value, start, end = _fields(value)
    if not isinstance(value, list):
        spans = [(value, *_one_range(start, end)) if isinstance(start, list) else (value, start, end)]
    elif value and isinstance(value[0], list) and all(map(is_marked_range, value)):
        spans = [(None, item[0], item[1]) for item in value]
    elif any(isinstance(item, dict) for item in value):
        if any(map(_is_response, value)):
            return _responses(value)
        spans = [_fields(item) if isinstance(item, dict) else (item, None, None) for item in value]
    else:
        spans = list(zip(value, _column(start, len(value)), _column(end, len(value)), strict=True))
    filled = [(None if is_blank(t) else t, s, e) for t, s, e in spans if not _is_placeholder(t, s, e)]
    if filled:
        return filled
    # An empty text at -1 is a common way to say "unanswerable"; other empty texts say nothing.
    said_none = isinstance(value, list) and all(start == -1 for _, start, _ in spans)
    return [] if said_none else None


def _one_range(start: Any, end: Any) -> tuple[Any, Any]:
    """Unwrap the offsets of one span: each may be in a list, or both in one, as in "(12, 20)"."""
    if isinstance(start, list) and len(start) == 2:
        return start[0], start[1]
    return _only(start), _only(end)


def _only(offsets: Any) -> Any:
    return offsets[0] if isinstance(offsets, list) and len(offsets) == 1 else offsets


def is_marked_range(item: Any) -> bool:
    """Is this a span as doccano and spaCy write one: [start, end, "LABEL"]?"""
    return isinstance(item, list) and list(map(type, item)) in ([int, int], [int, int, str])


def _is_response(item: Any) -> bool:
    return isinstance(item, dict) and "value" in item and ("status" in item or "user_id" in item)


def _responses(responses: list[Any]) -> list[Span] | None:
    """Read Argilla's responses, each a text or a list of spans. Drafts and discarded ones are no labels."""
    submitted = (one for one in filter(_is_response, responses) if one.get("status") in (None, "submitted"))
    given = [spans for one in submitted if (spans := _unpack(one["value"], None, None)) is not None]
    return [span for spans in given for span in spans] if given else None


def _is_placeholder(text: Any, start: Any, end: Any) -> bool:
    return is_blank(text) and (is_blank(start) or is_blank(end) or start == end)


def _fields(answer: dict[Any, Any]) -> Span:
    fields = answer if "text" in answer else {str(key).lower(): value for key, value in answer.items()}
    text = fields.get("text", fields.get("answer_text", fields.get("answer")))
    if "start_offset" in fields:  # doccano
        return text, fields["start_offset"], fields.get("end_offset")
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
