"""Where a data set is and how to read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from spanloop.core.addresses import shown

# A file of questions, a list of them, or their texts by name.
Questions = str | Sequence[str | Mapping[str, str]] | Mapping[str, str]


@dataclass(frozen=True)
class Source:
    # Files, globs, saved `datasets` folders, hf://owner/name/split, or addresses, which may hold secrets.
    paths: tuple[str, ...]
    # Our name for a column -> the file's, such as {"context": "body"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    # A table or a folder of documents, for questions that only name theirs.
    contexts: str | None = None
    on_invalid: Literal["refuse", "skip"] = "refuse"
    no_answer: tuple[str, ...] = ()  # Further texts that mean no answer.
    query: str | None = None  # With it, the paths are databases.
    questions: Questions | None = None  # With them, the paths are documents, and each is asked all of them.
    answers: str | None = None  # A table of the gold answers on those documents.

    def __str__(self) -> str:
        """Name the data in a message, without any secret."""
        return ", ".join(map(shown, self.paths))

    def __repr__(self) -> str:
        return f"<Source {self}>"

    @property
    def further_paths(self) -> list[str]:
        """The files of questions and answers that go with documents."""
        return [path for path in (self.questions, self.answers) if isinstance(path, str)]
