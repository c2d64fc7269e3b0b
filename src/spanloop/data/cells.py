"""What a cell meant before a spreadsheet, pandas or R wrote it."""

import ast
import json
import re
from datetime import date, time, timedelta
from typing import Any

from spanloop.core.errors import InputError
from spanloop.data.limits import MAX_CONTEXT
from spanloop.data.row import as_text, is_blank

MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null", "none")
NUMERAL = re.compile(r"(?<![\w.,])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?")
# An offset has no fraction, so any mark before three digits parts the thousands.
GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’\s]\d{3}){1,2}")
# NumPy prints a list without commas. This finds a value's end, and the space that stands for a comma there.
VALUE_END = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\d\.?|[}\]])(\s+(?=['"\d{\[-]))?""")


def as_offset(value: Any) -> int | None:
    """12 from "12", 12.0 or "12,0"; 1200 from "1,200"."""
    if value is None or type(value) is int:
        return value
    text = str(value).strip().lower()
    if is_blank(value) or text in MISSING:
        return None
    if isinstance(value, str) and GROUPED.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = float("nan")
    if not number.is_integer():
        raise InputError("answer_start or answer_end is not a whole number")
    return int(number)


def as_flag(value: Any) -> bool:
    word = as_text(value).strip().lower().removesuffix(".0").removesuffix(",0")  # as pandas writes a flag
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError("is_impossible is neither true nor false")
    return word in ("true", "yes", "1")


def as_written(value: Any, context: str, start: int | None) -> str:
    """An answer in the context's spelling: a spreadsheet makes 2.5 of "2.50", and 0.4 of "40%"."""
    text = as_text(value)
    if isinstance(value, date | time | timedelta):
        text = text.removesuffix(" 00:00:00").removesuffix(":00")
        if text not in context:
            raise InputError("the answer was turned into a date; format the column as text and retype it")
        return text
    if not isinstance(value, str | int | float):
        raise InputError("the answer is not text")
    if isinstance(value, bool):
        return text
    if isinstance(value, str):
        if not NUMERAL.fullmatch(text.strip()) or (start is not None and context.startswith(text, start)):
            return text
        value = _value(text.strip())
    numerals = [numeral for numeral in NUMERAL.finditer(context) if value == _value(numeral[0])]
    if start is not None:
        numerals.sort(key=lambda numeral: abs(numeral.start() - start))
    elif any(numeral[0] == text.strip() for numeral in numerals):
        return text
    return numerals[0][0] if numerals else text


def _value(numeral: str) -> float:
    return float(numeral.replace(",", "").replace("%", "e-2"))


def as_literal(cell: str, default: Any = None) -> Any:
    """A list or mapping that was written into one cell as JSON, or printed by Python or NumPy."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        pass
    try:
        if len(cell) <= MAX_CONTEXT:
            with_commas = VALUE_END.sub(lambda end: f"{end[1]}," if end[2] else end[1], cell.strip())
            return _evaluated(ast.parse(with_commas, mode="eval").body)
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
