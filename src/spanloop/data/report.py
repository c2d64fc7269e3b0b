"""What was noticed while reading."""

from dataclasses import dataclass, field

from spanloop.core.phrases import counted

FAULTS_KEPT = 10


@dataclass
class Report:
    formats: list[str] = field(default_factory=list)
    # File name -> encoding, where that is no Unicode encoding and so had to be guessed.
    encodings: dict[str, str] = field(default_factory=dict)
    repairs: int = 0
    merged: int = 0
    yes_no: int = 0
    skipped: int = 0
    model_answers: int = 0  # Rows that `predict` wrote.
    # The first of the skipped rows, each with its file, row and id.
    faults: list[str] = field(default_factory=list)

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
        if self.yes_no:
            notes.append(f"Set aside {counted(self.yes_no, 'yes/no question')}.")
        if self.skipped:
            notes.append(f"Set aside {counted(self.skipped, 'invalid row')}. The first: {self.faults[0]}")
        return notes
