"""The word that says what an English question asks for."""

import re

_WORD = re.compile(r"\b(how (?:many|much|long)|how|what|when|where|which|who|whom|whose|why)\b")


def question_word(question: str) -> str | None:
    """Find the first question word, such as "when" or "how many". None: the question has none."""
    found = _WORD.search(question.casefold())
    return found[1] if found else None
