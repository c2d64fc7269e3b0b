"""Curves on which more labels are the wrong answer: one that has fallen, and one that has never risen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from spanloop.campaign.champion import SIGNIFICANT, paired_error
from spanloop.campaign.curve import Point
from spanloop.campaign.labels import LabelState, batch_name
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, listed

# Points of F1 beyond the test set's error. With clean labels an unlucky round can still lose ten, so a small
# fall must show in two rounds running.
SMALL_FALL, LARGE_FALL = 3, 10
FEWEST_QUESTIONS = 10  # With fewer, the error itself is too uncertain, and can even be 0.
# A curve is flat only after so many rounds and labels, and if it cannot have gained so many points.
FLAT_ROUNDS, FLAT_LABELS, FLAT_GAIN = 4, 200, 2


@dataclass(frozen=True)
class Trouble:
    kind: Literal["falling", "flat"]
    before: Point  # The best round of a falling curve, and the first of a flat one.
    last: Point


def trouble(points: Sequence[Point], has_taken_off: bool) -> Trouble | None:
    """Look at a curve on the test set. `has_taken_off`: its scores are above those of guessing."""
    if len(points) < 2:
        return None
    best, first, last = max(reversed(points), key=lambda point: point.f1), points[0], points[-1]
    can_show_a_fall = last.scores[TEST].summary["questions"] >= FEWEST_QUESTIONS
    twice = all(point.labels > best.labels and _fell(point, best, SMALL_FALL) for point in points[-2:])
    if can_show_a_fall and (twice or _fell(last, best, LARGE_FALL)):
        return Trouble("falling", best, last)
    if sum(point.labels > 0 for point in points) < FLAT_ROUNDS or last.labels < FLAT_LABELS:
        return None
    if 3 * first.labels > last.labels:  # A curve that began late has had little room to rise.
        return None
    gain, error = last.f1 - first.f1, SIGNIFICANT * paired_error(last.scores[TEST], first.scores[TEST])
    is_flat = gain + error < FLAT_GAIN if has_taken_off else gain <= max(error, FLAT_GAIN)
    return Trouble("flat", first, last) if is_flat else None


def _fell(point: Point, best: Point, points: float) -> bool:
    return best.f1 - point.f1 > points + SIGNIFICANT * paired_error(point.scores[TEST], best.scores[TEST])


def suspect_batches(found: Trouble, labels: LabelState) -> str:
    """Name the batches whose labels a fallen model has learned, and the best one has not."""
    new = _new_labels(found)
    questions = {label.question_id for label in labels.history if label.id in new}
    batch_ids = {ask.batch_id for ask in labels.asks if ask.question_id in questions}
    names = dict.fromkeys(batch_name(batch) for batch in labels.training_batches if batch.id in batch_ids)
    if not names:
        return "the labels that were added"
    return f"the {'batch' if len(names) == 1 else 'batches'} of {listed(names)}"


def suspect_annotators(found: Trouble, labels: LabelState) -> str:
    """Say who gave those labels, the busiest first."""
    new = _new_labels(found)
    given = Counter(label.annotator for label in labels.history if label.id in new)
    return listed(f"{name} ({counted(count, 'label')})" for name, count in given.most_common())


def _new_labels(found: Trouble) -> set[int]:
    return set(found.last.round.label_ids) - set(found.before.round.label_ids)
