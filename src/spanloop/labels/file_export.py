"""Write the labels, or the open questions, to a file."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from spanloop.campaign import OpenCampaign
from spanloop.campaign.assistant import machine_examples, still_unlabelled
from spanloop.campaign.evaluation_sets import held_out
from spanloop.campaign.outputs import refuse_campaign_files
from spanloop.campaign.state import State
from spanloop.config import Config
from spanloop.core.errors import InputError
from spanloop.core.example import TEST, Example, Question, question_key
from spanloop.core.label import Label, labelled
from spanloop.data import ANSWERED_BY, NO_ANSWER, Report, write_examples
from spanloop.data.columns import NAMES, WRITTEN, plain_name
from spanloop.data.escapes import ESCAPED, ID_COPY
from spanloop.data.predictions import model_mark
from spanloop.data.row import set_apart
from spanloop.labels.file_rows import (
    BAD_QUESTION,
    MODEL_LABELLED,
    SKIP,
    Fault,
    FilledRow,
    Saying,
    read_filled_rows,
)
from spanloop.labels.handout import handout
from spanloop.ledger import Transaction, labels, machine_answers, pool

RESERVED = {plain_name(name) for name in (*WRITTEN, *NAMES, *NAMES["is_impossible"], ESCAPED, ID_COPY)}
MAY_HOLD_ANSWERS = re.compile(r"(?i)answer|label|gold|predict|correct")
INSTRUCTIONS = (
    "Copy the shortest part of the context that answers the question into the column `answer`.",
    f"If the context has no answer, write {NO_ANSWER}",
    f"If the question makes no sense, write {BAD_QUESTION}",
    f"If you cannot decide, write {SKIP}",
    "Rows that you leave empty stay open. You may sort, filter and delete rows.",
    "`answer_start` may stay empty. If the answer occurs several times and only one is meant, "
    "give the number of characters before it.",
    "Leave the columns `id` and `revision` as they are.",
)
SUGGESTIONS = "The column `suggestion` has a model's answer. It counts only if you copy it into `answer`."


def export_labels(campaign: OpenCampaign, state: State, out: Path) -> tuple[int, int]:
    """Write every question that has a usable answer, and then the machine labels. Returns both numbers."""
    sets = held_out(state.labels.batches, test_file=TEST in state.facts.sets)
    test_batches = {batch.id for of_set in sets.values() for batch in of_set}
    rounds = {batch.id: batch.round for batch in state.labels.batches}
    asks = {ask.question_id: ask for ask in state.labels.asks if state.labels.outcomes[ask.question_id].gold}
    with campaign.ledger.read() as db:
        _refuse_to_overwrite(db, campaign.config, out, unreadable_too=False)
        questions, of_machine = pool.fetch(db, asks), _machine_labels(db)
        own, documents = (
            pool.user_columns(db, [*asks, *of_machine]),
            pool.documents_of(db, [*asks, *of_machine]),
        )
    examples, extras, revisions = [], {}, _revisions(state.labels.history)
    for i, question in questions.items():
        ask, gold = asks[i], state.labels.outcomes[i].gold
        examples.append(replace(labelled(question, gold), document=documents.get(i)))
        extras[question.id] = {
            "labelled_by": "; ".join(label.annotator for label in gold),
            "labelled_at": datetime.fromtimestamp(gold[-1].at, UTC).isoformat(timespec="seconds"),
            "round": rounds[ask.batch_id],
            "split": "test" if ask.batch_id in test_batches else "unused" if ask.held else "train",
            "revision": revisions[i],
        } | _beside_ours(own.get(i, {}))
    for i, (assistant, example) in of_machine.items():
        examples.append(replace(example, document=documents.get(i)))
        mark = model_mark(assistant, "".join(example.gold_texts))
        extras[example.id] = {"labelled_by": MODEL_LABELLED, ANSWERED_BY: mark} | _beside_ours(own.get(i, {}))
    write_examples(out, examples, extras, _notes(campaign.config))
    return len(questions), len(of_machine)


def _machine_labels(db: Transaction) -> dict[int, tuple[str, Example]]:
    """Read each question's last machine label with its assistant's name, also if that is in use no more."""
    given = [one for one in machine_answers.all_answers(db) if one.outcome == "answered"]
    last = {one.key: one for one in sorted(given, key=lambda one: one.at) if one.question_id is not None}
    refs = still_unlabelled(db, last.values())
    return {i: (last[question_key(e)].assistant, e) for i, e in machine_examples(db, last, refs).items()}


def _suggestions(state: State, questions: Mapping[int, Question]) -> dict[int, str]:
    """Give the assistant's answers to those of the questions that are for training, if it is the better."""
    if state.assistant is None or not state.assistant.is_better:
        return {}
    training = {batch.id for batch in state.labels.training_batches}
    ids = [ask.question_id for ask in state.labels.asks if ask.batch_id in training and not ask.held]
    said = {i: state.assistant.answers.get(question_key(questions[i])) for i in ids if i in questions}
    return {
        i: "".join(example.gold_texts) or NO_ANSWER
        for i, answer in said.items()
        if answer and (example := answer.example(questions[i]))
    }


def export_pending(campaign: OpenCampaign, state: State, out: Path) -> int:
    """Write the open questions, without anyone's answers. Returns their number."""
    with campaign.ledger.read() as db:
        _refuse_to_overwrite(db, campaign.config, out, unreadable_too=True)
        people = handout(db, campaign.config)
        questions, own = pool.fetch(db, people), pool.user_columns(db, people)
        documents = pool.documents_of(db, people)
    examples, extras, revisions = [], {}, _revisions(state.labels.history)
    hidden, suggestions = _may_hold_answers(questions, own), _suggestions(state, questions)
    for i, question in questions.items():
        examples.append(Example(question.id, question.question, question.context, document=documents.get(i)))
        extras[question.id] = {"answer": "", "annotator": "", "revision": revisions.get(i, 0)}
        if suggestions:
            extras[question.id]["suggestion"] = suggestions.get(i, "")
        if campaign.config.labels.overlap:
            answered = (label.annotator for label in state.labels.current.get(i, ()))
            extras[question.id] |= {"people_needed": people[i], "not_for": "; ".join(answered)}
        blind = {name: value for name, value in own.get(i, {}).items() if name not in hidden}
        extras[question.id] |= _beside_ours(blind)
    write_examples(out, examples, extras, _notes(campaign.config) + ([SUGGESTIONS] if suggestions else []))
    return len(examples)


def _may_hold_answers(questions: Mapping[int, Question], own: Mapping[int, Mapping[str, object]]) -> set[str]:
    """Name the user's columns that annotators must not see: by name, or since they quote the passages."""
    filled, quoting = Counter[str](), Counter[str]()
    for i, question in questions.items():
        passage = question.context.casefold()
        for name, value in own.get(i, {}).items():
            filled[name] += 1
            quoting[name] += len(text := str(value).strip().casefold()) > 1 and text in passage
    return {name for name in filled if MAY_HOLD_ANSWERS.search(name) or 3 * quoting[name] >= filled[name]}


def _beside_ours(user_columns: Mapping[str, object]) -> dict[str, object]:
    """Rename the user's columns that `import` would take for spanloop's own."""
    return set_apart(user_columns, lambda name: plain_name(name) in RESERVED)


def _revisions(history: Sequence[Label]) -> dict[int, int]:
    """Each question's last label. It tells `import` what the file's author can have known."""
    return {label.question_id: label.id for label in history}


def _notes(config: Config) -> list[str]:
    return [*INSTRUCTIONS, *filter(None, [config.labels.instructions])]


def _refuse_to_overwrite(db: Transaction, config: Config, out: Path, unreadable_too: bool) -> None:
    refuse_campaign_files(config, out)
    if not out.is_file() or not out.stat().st_size:
        return
    try:
        unsaved = next((row for row in read_filled_rows(db, out, Report()) if not _is_saved(db, row)), None)
    except InputError as error:
        if unreadable_too:
            raise InputError(f"{error} It may hold answers: move it away, or choose another name.") from None
        return
    if unsaved:
        raise InputError(
            f"{out} holds answers that are not imported yet ({unsaved.place}). "
            "Import them, move the file away, or choose another name."
        )


def _is_saved(db: Transaction, row: FilledRow | Fault) -> bool:
    if isinstance(row, Fault):
        return row.exported  # Such as a question that has been erased since.
    since = [label for label in labels.history(db, row.question_id) if label.id > (row.revision or 0)]
    return row.untouched or any(Saying.of(label) == row.saying for label in since)
