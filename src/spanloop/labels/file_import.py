"""Take answers back from a file, without paying twice or undoing what happened since it was exported."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from spanloop.campaign import Campaign
from spanloop.data import Report
from spanloop.label import Label, settle, standing
from spanloop.labels.file_rows import Entry, Fault, Saying, read_entries
from spanloop.labels.review import annotators
from spanloop.ledger import Transaction, batches, labels, prices

UNNAMED = "file"
ROWS_A_COMMIT = 100  # People on the page wait while we write.

Verdict = Literal["new", "corrected", "reviewed", "unchanged", "outdated"]


@dataclass
class Imported:
    counts: Counter[Verdict] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_file(campaign: Campaign, path: str | os.PathLike[str], annotator: str | None = None) -> Imported:
    """A row's own annotator comes before `annotator`. A file that is refused changes nothing."""
    report = Report()
    with campaign.ledger.read() as db:
        rows = list(read_entries(db, path, report))
        wanted = {ask.question_id: ask.wanted for ask in batches.all_asks(db)}
        spelled = {name.casefold(): name for name in annotators(db)}  # Ann and ann are one person.
    result = Imported(notes=report.notes())

    entries: dict[tuple[int, str], Entry] = {}
    for row in rows:
        if isinstance(row, Fault):
            result.faults.append(row)
            continue
        name = row.annotator or annotator or UNNAMED
        first = entries.setdefault((row.question_id, spelled.setdefault(name.casefold(), name)), row)
        if first.saying != row.saying:
            result.faults.append(Fault(row.place, f"{first.place} answers it differently", row.exported))

    named = [(name, entry) for (_, name), entry in entries.items()]
    for start in range(0, len(named), ROWS_A_COMMIT):
        with campaign.ledger.write() as db:
            prices.record(db, campaign.config.labels)
            for name, entry in named[start : start + ROWS_A_COMMIT]:
                _take(db, entry, name, wanted[entry.question_id], result)
    return result


def _take(db: Transaction, entry: Entry, annotator: str, wanted: int, result: Imported) -> None:
    verdict = judge(entry, annotator, labels.history(db, entry.question_id), wanted)
    result.counts[verdict] += 1
    if verdict == "outdated":
        result.notes.append(
            f"{entry.place}: left out, as the question was answered, corrected or retracted after this row "
            "was written. To overrule that, change it in a new export."
        )
    elif verdict != "unchanged":
        source: Literal["review", "file"] = "review" if verdict == "reviewed" else "file"
        labels.add(db, entry.question_id, annotator, source, kind=entry.kind, answers=entry.answers)
        if entry.occurrences > 1:
            result.notes.append(
                f"{entry.place}: the answer occurs {entry.occurrences} times in its context; each counts. "
                "To mean one of them, give its answer_start."
            )


def judge(entry: Entry, annotator: str, history: Sequence[Label], wanted: int) -> Verdict:
    """What a row amounts to, given all that was ever said of its question."""
    current = standing(history)
    outcome = settle(current, wanted)
    review = next((label for label in current if label.source == "review"), None)
    gold = Saying("answer", frozenset(span for label in outcome.gold for span in label.answers))
    is_gold = bool(outcome.gold) and entry.saying == gold
    if entry.untouched:  # It is nobody's second opinion: the export wrote it.
        return "unchanged" if is_gold else "outdated"

    # One's own label is not enough to change what a review has decided, or what two people gave together.
    decided = review is not None or (entry.exported and len(outcome.gold) > 1)
    own = None if decided else next((label for label in current if label.annotator == annotator), None)
    # After a skip nobody is asked again, but an answer that comes all the same is welcome.
    is_open = outcome.needs > 0 or (not decided and {label.kind for label in current} == {"skip"})
    # The labels that the row would only repeat.
    last_word = [review] if review else [own] if own else [] if decided or outcome.needs else current
    if entry.saying in map(Saying.of, last_word) or (is_gold and not is_open):
        return "unchanged"
    if entry.kind == "skip" and not (own or is_open or entry.exported):
        return "unchanged"  # Not knowing overrules nobody.

    unseen = [label for label in history if label.id > (entry.revision or 0)]
    if entry.saying in map(Saying.of, _withdrawn(history, unseen, annotator if is_open else None)):
        return "outdated"
    # The file's author cannot have meant to overrule what they never saw. They know their own imports.
    foreign = [label for label in unseen if entry.revision is not None and not _is_import(label, annotator)]
    if own:
        return "outdated" if own in foreign and own.kind != "skip" else "corrected"
    return "new" if is_open else "outdated" if foreign else "reviewed"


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
