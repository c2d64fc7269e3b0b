"""Labels that annotation tools keep outside an answer column: Prodigy, doccano, Argilla and Label Studio."""

import re
from typing import Any

from spanloop.data.answers import NO_ANSWER, is_marked_range
from spanloop.data.cells import as_literal
from spanloop.data.columns import NAMES
from spanloop.data.report import Report

SPAN_COLUMNS = ("label", "labels", "spans")
LABEL_CELLS = ("answer", "answers", "answer_start", "is_impossible")
PRODIGY_KEYS = ("_task_hash", "_input_hash", "_view_id", "spans")
PRODIGY_VERDICTS = ("accept", "reject", "ignore")
# The whole of a cell, since any column may hold it: a title may well contain "impossible".
NO_ANSWER_CELL = re.compile(r"(?i)(no[ _-]?answer|unanswerable|not answerable|impossible)( in [\w ]+)?")


def with_answers(cells: dict[str, Any], report: Report) -> dict[str, Any]:
    """Give a row's cells with the tool's labels as `answers`. A column that is in doubt is reported."""
    if cells.get("answer") in PRODIGY_VERDICTS and _is_prodigy(cells):
        return _prodigy(cells)
    if any(name in cells for name in LABEL_CELLS):
        return cells
    if "answer.responses" in cells:
        return _argilla(cells)

    others = {name: value for name, value in cells.items() if name not in NAMES}
    is_label_studio = "annotation_id" in cells  # There, the user's form names the columns.
    for name, value in others.items():
        if spans := _as_spans(value):
            if name in SPAN_COLUMNS or (
                is_label_studio and isinstance(spans[0], dict) and "labels" in spans[0]
            ):
                return cells | {"answers": spans}
            report.unread_columns.add(name)
    if is_label_studio and any(NO_ANSWER_CELL.fullmatch(str(value).strip()) for value in others.values()):
        return cells | {"answer": NO_ANSWER}
    return cells


def _is_prodigy(cells: dict[str, Any]) -> bool:
    return "answer_start" not in cells and any(key in cells for key in PRODIGY_KEYS)


def _prodigy(cells: dict[str, Any]) -> dict[str, Any]:
    """Prodigy's `answer` says what became of the task. To accept it with nothing marked says "no answer"."""
    rest = {name: value for name, value in cells.items() if name != "answer"}
    could_mark = "spans" in cells or str(cells.get("_view_id")).endswith("_manual")
    if cells["answer"] == "accept" and could_mark:
        return rest | {"answers": cells.get("spans", [])}
    return rest


def _argilla(cells: dict[str, Any]) -> dict[str, Any]:
    """Since version 2, Argilla lists the responses and their states in two columns."""
    values = _as_list(cells["answer.responses"])
    states = _as_list(cells.get("answer.responses.status", ["submitted"] * len(values)))
    responses = [{"value": value, "status": state} for value, state in zip(values, states, strict=False)]
    return cells | {"answers": responses} if responses else cells


def _as_list(value: Any) -> list[Any]:
    value = as_literal(value, default=value) if isinstance(value, str) else value
    return value if isinstance(value, list) else [value]


def _as_spans(value: Any) -> list[Any]:
    """Give the spans that a cell holds, and none if it holds anything else."""
    if isinstance(value, str) and re.match(r"\s*\[\s*[\[{(]", value):
        value = as_literal(value, default=value)
    return value if isinstance(value, list) and all(map(_is_span, value)) else []


def _is_span(item: Any) -> bool:
    if not isinstance(item, dict):
        return is_marked_range(item)
    if "value" in item and "status" in item:  # One of Argilla's responses.
        return True
    return "answer_start" in item or {"start", "end"} <= item.keys() or "start_offset" in item
