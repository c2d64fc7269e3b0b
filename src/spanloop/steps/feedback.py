"""Take questions from production in: corrections as labels, and the others into the pool."""

from collections import Counter
from dataclasses import dataclass, replace

from spanloop.campaign import OpenCampaign
from spanloop.core.annotators import annotator_name
from spanloop.core.errors import InputError
from spanloop.core.example import Example, digest, question_key
from spanloop.core.label import FEEDBACK, Entry
from spanloop.core.reporting import say
from spanloop.core.source import Source
from spanloop.data import Readable, Report
from spanloop.data.feedback import FeedbackRow, read_feedback
from spanloop.ledger import Transaction, batches, facts, labels, pool
from spanloop.ledger.batches import Request, TrainingDetails
from spanloop.ledger.facts import Facts
from spanloop.ledger.forgetting import Forgotten
from spanloop.ledger.lock import campaign_lock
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
    rows = read_feedback(data, report)
    with campaign_lock(campaign.ledger):
        state = campaign.state()
        with campaign.ledger.write() as db:
            forgotten = Forgotten(db)
            kept = _with_authors(db, [row for row in rows if row.example not in forgotten], annotator)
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


def _with_authors(db: Transaction, rows: list[FeedbackRow], annotator: str | None) -> list[FeedbackRow]:
    """Give each correction its author, spelled as the campaign knows that person."""
    known = {name.casefold(): name for name in labels.annotators(db)}
    named = []
    for row in rows:
        author = row.author or annotator
        if row.example.answers is not None:
            try:
                if author is None:
                    raise InputError(
                        "its correction has no author; add a column `author`, or give --annotator"
                    )
                name = annotator_name(author)
            except InputError as error:
                raise InputError(f"{row.place}: {error}. Nothing was taken in.") from None
            author = known.setdefault(name.casefold(), name)
        named.append(replace(row, author=author))
    return named


def _new_questions(db: Transaction, rows: list[FeedbackRow]) -> dict[int, Example]:
    """Pick the questions that the pool lacks, by key. Their ids get a suffix, as a file may use them."""
    known, new = {row.key for row in pool.stored(db)}, dict[int, Example]()
    for row in rows:
        if (key := question_key(row.example)) not in known:
            new.setdefault(key, replace(row.example, id=pool.spare_name(row.example.id, key), answers=None))
    return new


def _store(db: Transaction, rows: list[FeedbackRow], new: set[int]) -> Counter[str]:
    """Store the corrections that are not test data, and count what became of each row."""
    stored, held = {row.key: row for row in pool.stored(db)}, pool.held(db)
    corrected = [stored[question_key(row.example)] for row in rows if row.example.answers is not None]
    if unasked := sorted({one.id for one in corrected if not one.asked} - held):
        requests = [Request(question_id, wanted=0) for question_id in unasked]
        batches.close(db, batches.open_batch(db, 0, requests, TrainingDetails(FEEDBACK)))
    questions = pool.fetch(db, {one.id for one in corrected})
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
            answers = placed(row.example, questions[question.id].context)
            # A file that is given again must not undo what a person has done since.
            token = digest(FEEDBACK, question.key, row.author, answers)
            entry = Entry(question.id, row.author, "feedback", answers=answers, token=token)
            outcome = "labels" if labels.add(db, entry) else "known"
        counts[outcome] += 1
    return counts
