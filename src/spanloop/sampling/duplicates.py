"""Questions that ask the same thing in nearly the same words."""

from spanloop.core.languages import tokens

SIMILAR = 0.85  # Jaccard index of the content words.

# Far fewer than the usual stop words: "when", "not", "before" and "most" change what is asked.
_FILLERS = frozenset(
    {"am", "is", "are", "was", "were", "be", "been", "do", "does", "did", "has", "have", "had", "of"}
)


def content_words(question: str) -> frozenset[str]:
    spaced = " ".join(tokens(question, "zh"))  # In scripts without spaces, each character is a word.
    words = frozenset(tokens(spaced))
    return words - _FILLERS or words


def near_duplicates(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= SIMILAR * len(one | other)
