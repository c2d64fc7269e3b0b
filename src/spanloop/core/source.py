"""Where a data set is and how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Source:
    # Files, globs, saved `datasets` folders or hf://owner/name/split.
    paths: tuple[str, ...]
    # Our name for a column -> the file's, such as {"context": "body"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    # A table or a folder of documents, for questions that only name theirs.
    contexts: str | None = None
    on_invalid: Literal["refuse", "skip"] = "refuse"
