"""A reviewer's decisions: none replaces another unseen, and taking one back restores the one before it."""

from collections.abc import Sequence

from spanloop.core.errors import InputError
from spanloop.core.label import Entry, Label, current_labels
from spanloop.ledger import Transaction, labels


def refuse_if_decided(db: Transaction, reviewer: str, question_id: int, seen: int) -> None:
    """Raise if someone else has decided the question since the label `seen`, the reviewer's newest."""
    standing = _standing(labels.history(db, question_id))
    if standing and standing.annotator != reviewer and standing.id > seen:
        raise InputError(
            f"{standing.annotator} has just decided this question. Decide again to overrule that."
        )


def undo(db: Transaction, question_id: int, token: str) -> None:
    """Take back the decision that was sent with this token. One that changed nothing is left at that."""
    history = labels.history(db, question_id)
    standing, made = _standing(history), [decision.id for decision in _decisions(history)]
    meant = labels.id_of_token(db, token)
    if standing is None or meant not in made:
        return
    if meant != made[-1]:
        raise InputError(f"{standing.annotator} has overruled your decision, and theirs stands.")
    _take_back(db, standing, history)


def remove(db: Transaction, reviewer: str, question_id: int, seen: int | None) -> None:
    """Take back the decision that stands, if the reviewer has `seen` it, or else if it is theirs."""
    history = labels.history(db, question_id)
    if (standing := _standing(history)) is None:
        return
    is_meant = standing.annotator == reviewer if seen is None else standing.id <= seen
    if not is_meant:
        raise InputError(f"The correction has changed meanwhile, and is now {standing.annotator}'s.")
    _take_back(db, standing, history)


def reinstate(db: Transaction, question_id: int, correction_id: int) -> None:
    """Bring back a correction that was removed, unless the question has been decided again since."""
    history = labels.history(db, question_id)
    reviews = [label for label in history if label.source == "review"]
    removed = next((label for label in reviews if label.id == correction_id), None)
    undone = next(
        (label for label in reviews if label.replaces == correction_id and label.kind == "undo"), None
    )
    if removed is None or undone is None:
        return
    since = [label for label in reviews if label.id > undone.id and label.replaces != undone.id]
    if since and (since[-1].annotator, since[-1].answers) == (removed.annotator, removed.answers):
        return  # The request came twice.
    if since:
        raise InputError("The question has been decided again since, and that stands.")
    # It was paid for when it was first made.
    labels.add(db, Entry(question_id, removed.annotator, "review", removed.kind, removed.answers, seconds=0))


def _take_back(db: Transaction, standing: Label, history: Sequence[Label]) -> None:
    labels.undo(db, standing)
    if earlier := _decisions(history)[:-1]:
        labels.restore(db, earlier[-1])


def _standing(history: Sequence[Label]) -> Label | None:
    return next((label for label in current_labels(history) if label.source == "review"), None)


def _decisions(history: Sequence[Label]) -> list[Label]:
    """List the decisions that replaced one another up to the last, each as it was first made."""
    undos = {label.id for label in history if label.kind == "undo"}
    made: list[Label] = []
    for label in history:
        is_restored = label.replaces in undos
        if label.source != "review" or is_restored:
            continue
        if label.kind == "undo":
            made = made[:-1]
        elif label.kind == "retract":
            made = []
        elif label.replaces is None:
            made = [label]
        else:
            made.append(label)
    return made
