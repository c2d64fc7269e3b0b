"""What was noticed while reading."""

from dataclasses import dataclass, field

from spanloop.core.errors import InputError
from spanloop.core.phrases import counted

FAULTS_KEPT = 10
DOCUMENTS_NAMED = 20


@dataclass
class Report:
    formats: list[str] = field(default_factory=list)
    # File name -> encoding, where that is no Unicode encoding and so had to be guessed.
    encodings: dict[str, str] = field(default_factory=dict)
    repairs: int = 0
    merged: int = 0
    disputed: int = 0  # Merged rows of which one had an answer and one said that there is none.
    unplaced: int = 0  # Answers that are no span, and became aliases.
    yes_no: int = 0
    skipped: int = 0
    model_answers: int = 0  # Rows that `predict` wrote.
    # The first of the skipped rows, each with its file, row and id.
    faults: list[str] = field(default_factory=list)
    unread_columns: set[str] = field(default_factory=set)  # They look like spans, in rows without an answer.
    # Sentences on the documents that were left out or read in part.
    documents: list[str] = field(default_factory=list)
    # The places of the gold answers whose document or question is not there.
    unmatched: list[str] = field(default_factory=list)

    @property
    def format(self) -> str:
        return ", ".join(self.formats)

    def saw_format(self, name: str) -> None:
        if name not in self.formats:
            self.formats.append(name)

    def skip(self, fault: str) -> None:
        self.skipped += 1
        if len(self.faults) < FAULTS_KEPT:
            self.faults.append(fault)

    def refuse_or_skip(self, fault: str, on_invalid: str) -> None:
        if on_invalid == "refuse":
            raise InputError(fault) from None
        self.skip(fault)

    def notes(self) -> list[str]:
        """Sentences for the user; none when the data was read as it stands."""
        notes = [
            f"{name} is not UTF-8 and was read as {encoding}; if letters look wrong, save it as UTF-8."
            for name, encoding in self.encodings.items()
        ]
        if self.repairs:
            notes.append(f"Repaired {counted(self.repairs, 'answer span')}.")
        if self.merged:
            notes.append(f"Merged {counted(self.merged, 'repeated row')}.")
        if self.disputed:
            notes.append(f"Kept the answer in {counted(self.disputed, 'case')} where another row gave none.")
        if self.unplaced:
            notes.append(f"Kept {counted(self.unplaced, 'answer')} with no place in the context as aliases.")
        notes += [
            f"The column '{name[:80]}' looks like spans and was not read. "
            f"If it holds the answers, say so with `columns: {{answers: {name[:80]}}}`."
            for name in sorted(self.unread_columns)
        ]
        notes += self.documents[:DOCUMENTS_NAMED]
        if more := self.documents[DOCUMENTS_NAMED:]:
            notes.append(f"`spanloop check` names {counted(len(more), 'more such document')}.")
        if self.unmatched:
            notes.append(
                f"Passed over {counted(len(self.unmatched), 'answer')} whose document or question is not "
                f"there. The first: {self.unmatched[0]}."
            )
        if self.yes_no:
            notes.append(f"Set aside {counted(self.yes_no, 'yes/no question')}.")
        if self.skipped:
            notes.append(f"Set aside {counted(self.skipped, 'invalid row')}. The first: {self.faults[0]}")
        return notes
