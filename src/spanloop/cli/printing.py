"""Tables and users' text, for a terminal."""

import unicodedata
from collections.abc import Sequence


def one_line(text: str, width: int = 70) -> str:
    """Shorten a text to one line, without the control characters that a terminal would obey."""
    words = " ".join(text.split())
    plain = "".join(
        "\ufffd" if unicodedata.category(letter) == "Cc" else letter for letter in words[: width + 1]
    )
    return plain if len(plain) <= width else f"{plain[: width - 1]}…"


def table(rows: Sequence[Sequence[str]], text_columns: int = 0) -> str:
    """Line rows up. The first `text_columns` stand to the left, and the figures after them to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = [str.ljust if place < text_columns else str.rjust for place in range(len(widths))]
    return "\n".join(
        "  ".join(side(cell, width) for side, cell, width in zip(sides, row, widths, strict=True)).rstrip()
        for row in rows
    )


def shown(answers: Sequence[str]) -> str:
    return " | ".join(one_line(answer) for answer in answers if answer) or "[no answer]"
