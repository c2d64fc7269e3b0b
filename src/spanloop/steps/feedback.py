"""Take questions from production in: corrections as labels, and the others into the pool."""

from collections import Counter
from dataclasses import dataclass, replace

from spanloop.campaign import OpenCampaign
from spanloop.core.example import Answer, Example, digest, question_key
from spanloop.core.label import FEEDBACK, Entry, current_labels, settle
from spanloop.core.reporting import say
from spanloop.core.source import Source
from spanloop.data import Readable, Report
from spanloop.data.feedback import FeedbackRow, read_feedback
from spanloop.ledger import Transaction, annotators, batches, facts, labels, pool
from spanloop.ledger.batches import Request, TrainingDetails
from spanloop.ledger.facts import Facts
from spanloop.ledger.forgetting import Forgotten
from spanloop.ledger.lock import campaign_lock
from spanloop.ledger.pool import Stored
from spanloop.steps.existing_labels import placed
from spanloop.steps.held_out import hold_test_data
from spanloop.steps.intake import expect_arrivals


@dataclass(frozen=True)
class Feedback:
    """What became of the rows."""

    labels: int = 0  # Corrections that are now training labels.
    questions: int = 0  # Rows without one, whose questions have joined the pool.
    known: int = 0  # The campaign had them already.
    test_data: int = 0  # They overlap a test set, and will be neither asked nor trained on.
    forgotten: int = 0  # `forget` has erased them.


def take_feedback(campaign: OpenCampaign, data: Readable | Source, annotator: str | None) -> Feedback:
    """Check all rows, and then store what is new. The same rows can be given again."""
    campaign.started()
    report = Report()
    rows = read_feedback(data, annotator, report)
    with campaign_lock(campaign.ledger):
        state = campaign.state()
        with campaign.ledger.write() as db:
            forgotten = Forgotten(db)
            kept = [row for row in rows if row.example not in forgotten]
            if new := _new_questions(db, kept):
                expect_arrivals(db, state)
                pool.add(db, list(new.values()), from_feedback=True)
                facts.update(db, Facts(split=None))
        hold_test_data(campaign)
        with campaign.ledger.write() as db:
            counts = _store(db, kept, set(new))
        hold_test_data(campaign)
    for note in report.notes():
        say(note)
    return Feedback(**counts, forgotten=len(rows) - len(kept))


def _new_questions(db: Transaction, rows: list[FeedbackRow]) -> dict[int, Example]:
    """Pick the questions that the pool lacks, by key. One whose id is taken gets a suffix."""
    stored = pool.stored(db)
    keys, names, new = {row.key for row in stored}, {row.name for row in stored}, {}
    for example in (row.example for row in rows):
        if (key := question_key(example)) not in keys:
            name = pool.spare_name(example.id, key) if example.id in names else example.id
            new[key] = replace(example, id=name, answers=None)
            keys.add(key)
            names.add(name)
    return new


def _store(db: Transaction, rows: list[FeedbackRow], new: set[int]) -> Counter[str]:
    """Store the corrections that are not test data, and count what became of each row."""
    stored, held = {row.key: row for row in pool.stored(db)}, pool.held(db)
    corrected = [stored[question_key(row.example)] for row in rows if row.example.answers is not None]
    if unasked := sorted({one.id for one in corrected if not one.asked} - held):
        requests = [Request(question_id, wanted=0) for question_id in unasked]
        batches.close(db, batches.open_batch(db, 0, requests, TrainingDetails(FEEDBACK)))
    questions = pool.fetch(db, {one.id for one in corrected})
    spellings = annotators.spellings(db)
    joining = new - {one.key for one in corrected}

    counts: Counter[str] = Counter()
    for row in rows:
        question = stored[question_key(row.example)]
        if question.id in held:
            outcome = "test_data"
        elif row.example.answers is None:
            outcome = "questions" if question.key in joining else "known"
            joining.discard(question.key)
        else:
            assert row.author
            author = spellings.of(row.author)
            answers = placed(row.example, questions[question.id].context)
            outcome = "labels" if _add_correction(db, question, author, answers) else "known"
        counts[outcome] += 1
    return counts


def _add_correction(db: Transaction, question: Stored, author: str, answers: tuple[Answer, ...]) -> bool:
    """Store a correction, unless it is known. Like a review, it overrules what others have said."""
    current = current_labels(labels.history(db, question.id))
    gold = settle(current, wanted=1).gold
    if gold and all(label.answers == answers for label in gold):
        return False
    overrules = any(label.annotator != author or label.source == "review" for label in current)
    # A file that is given again must not undo what a person has done since.
    token = digest(FEEDBACK, question.key, author, answers)
    return labels.add(
        db, Entry(question.id, author, "review" if overrules else "feedback", answers=answers, token=token)
    )
