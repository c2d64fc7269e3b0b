"""Pages in the text of a document."""

PAGE_BREAK = "\f"  # It stands between the pages of a PDF, and nowhere else in a document's text.


def page_at(text: str, offset: int) -> int:
    """Give the page, counted from 1, on which the character at this offset stands."""
    return text.count(PAGE_BREAK, 0, offset) + 1
