"""Take answers back from a file, without paying twice or undoing what happened since it was exported."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from spanloop.campaign import OpenCampaign
from spanloop.core.label import Entry, Label, LabelSource, current_labels, settle
from spanloop.data import Report
from spanloop.labels.file_rows import Fault, FilledRow, Saying, read_filled_rows
from spanloop.labels.gate import Admission, Gate
from spanloop.ledger import Transaction, annotators, batches, labels

UNNAMED = "file"
ROWS_A_COMMIT = 100  # People on the page wait while we write.

Effect = Literal["new", "corrected", "reviewed", "unchanged", "outdated", "surplus"]
# Where the gate knows better than `judge`: an answer in place of one's own skip is paid for as a new one.
_EFFECTS: dict[Admission, Effect] = {"bought": "new", "surplus": "surplus", "erased": "outdated"}


@dataclass
class Imported:
    counts: Counter[Effect] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_file(
    campaign: OpenCampaign, path: str | os.PathLike[str], annotator: str | None = None
) -> Imported:
    """Store a file's answers, under `annotator` where a row names nobody. A refused file changes nothing."""
    report = Report()
    with campaign.ledger.read() as db:
        rows = list(read_filled_rows(db, path, report))
    result = store_rows(campaign, rows, annotator or UNNAMED, "file")
    result.notes[:0] = report.notes()
    return result


def store_rows(
    campaign: OpenCampaign, rows: Sequence[FilledRow | Fault], annotator: str, source: LabelSource
) -> Imported:
    """Store what is new in these rows, and count what became of each."""
    with campaign.ledger.read() as db:
        wanted = {ask.question_id: ask.wanted for ask in batches.all_asks(db)}
        spellings = annotators.spellings(db)
    result = Imported()
    by_person: dict[tuple[int, str], FilledRow] = {}
    for row in rows:
        if isinstance(row, Fault):
            result.faults.append(row)
            continue
        name = row.annotator or annotator
        first = by_person.setdefault((row.question_id, spellings.of(name)), row)
        if first.saying != row.saying:
            result.faults.append(Fault(row.place, f"{first.place} answers it differently", row.exported))

    gate = Gate(campaign.config)
    named = [(name, row) for (_, name), row in by_person.items()]
    for start in range(0, len(named), ROWS_A_COMMIT):
        with campaign.ledger.write() as db:
            for name, row in named[start : start + ROWS_A_COMMIT]:
                _store_row(db, gate, row, name, source, wanted[row.question_id], result)
    return result


def _store_row(
    db: Transaction,
    gate: Gate,
    row: FilledRow,
    annotator: str,
    source: LabelSource,
    wanted: int,
    result: Imported,
) -> None:
    effect = judge(row, annotator, labels.history(db, row.question_id), wanted)
    if effect == "outdated":
        result.notes.append(
            f"{row.place}: left out, as the question was answered, corrected or retracted after this row "
            "was written. To overrule that, change it in a new export."
        )
    elif effect != "unchanged":
        source = "review" if effect == "reviewed" else source
        admission = gate.admit(db, Entry(row.question_id, annotator, source, row.kind, row.answers))
        effect = _EFFECTS.get(admission, effect)
        if row.occurrences > 1:
            result.notes.append(
                f"{row.place}: the answer occurs {row.occurrences} times in its context; each counts. "
                "To mean one of them, give its answer_start."
            )
    result.counts[effect] += 1


def judge(row: FilledRow, annotator: str, history: Sequence[Label], wanted: int) -> Effect:
    """Decide what a row amounts to, given all that was ever said of its question."""
    current = current_labels(history)
    outcome = settle(current, wanted)
    review = next((label for label in current if label.source == "review"), None)
    gold = Saying("answer", frozenset(span for label in outcome.gold for span in label.answers))
    is_gold = bool(outcome.gold) and row.saying == gold
    if row.untouched:  # It is nobody's second opinion: the export wrote it.
        return "unchanged" if is_gold else "outdated"

    # One's own label is not enough to change what a review has decided, or what two people gave together.
    decided = review is not None or (row.exported and len(outcome.gold) > 1)
    earlier = None if decided else next((label for label in current if label.annotator == annotator), None)
    # After a skip nobody is asked again, but an answer that comes all the same is welcome.
    is_open = outcome.needs > 0 or (not decided and {label.kind for label in current} == {"skip"})
    # The labels that the row would only repeat.
    if last := review or earlier:
        last_word = [last]
    elif decided or outcome.needs:
        last_word = []
    else:
        last_word = current
    if row.saying in map(Saying.of, last_word) or (is_gold and not is_open):
        return "unchanged"
    if row.kind == "skip" and not (earlier or is_open or row.exported):
        return "unchanged"  # Not knowing overrules nobody.

    unseen = [label for label in history if label.id > (row.revision or 0)]
    if row.saying in map(Saying.of, _withdrawn(history, unseen, annotator if is_open else None)):
        return "outdated"
    # The file's author cannot have meant to overrule what they never saw. They know their own imports.
    foreign = [label for label in unseen if row.revision is not None and not _is_import(label, annotator)]
    if earlier:
        return "outdated" if earlier in foreign and earlier.kind != "skip" else "corrected"
    if is_open:
        return "new"
    return "outdated" if foreign else "reviewed"


def _withdrawn(history: Sequence[Label], unseen: Sequence[Label], only_by: str | None) -> list[Label]:
    """The labels that the `unseen` ones retracted, corrected or overruled.

    While a question is open, a second person may well say what the first one has taken back: `only_by`.
    """
    retracted = {label.replaces for label in unseen if label.kind == "retract"}
    replaced = {label.replaces for label in unseen}
    reviewed_at = max((label.id for label in unseen if label.source == "review"), default=0)
    return [
        label
        for label in history
        if label.id in retracted
        or ((label.id in replaced or label.id < reviewed_at) and only_by in (None, label.annotator))
    ]


def _is_import(label: Label, annotator: str) -> bool:
    return label.annotator == annotator and label.source in ("file", "review") and label.kind != "retract"
