"""What a campaign has to do next. Each step of the flow asks one of these questions before it acts."""

from dataclasses import dataclass
from enum import Enum, auto

from spanloop.campaign.curve import CurveState
from spanloop.campaign.decision import decide
from spanloop.campaign.holdout import holdout_to_ask
from spanloop.campaign.new_data import probe_to_ask
from spanloop.campaign.state import State
from spanloop.campaign.stop_rules import REOPENING
from spanloop.campaign.student import student_is_due
from spanloop.core.example import TEST
from spanloop.core.label import Label
from spanloop.ledger import rounds
from spanloop.ledger.batches import Batch, ProbeDetails, Role
from spanloop.ledger.pool import QuestionRef


class Step(Enum):
    TAKE_IN = auto()
    HOLD_OUT = auto()
    CHECK_MODEL = auto()
    ASK_ASSISTANT = auto()
    FINE_TUNE = auto()
    EVALUATE = auto()
    TRAIN_PARTS = auto()
    PROMOTE = auto()
    JUDGE_PROBE = auto()
    AUDITION = auto()
    SAMPLE = auto()
    REQUEST_LABELS = auto()
    REFIT = auto()
    DISTIL = auto()
    WAIT = auto()
    STOP = auto()


@dataclass(frozen=True)
class Purchase:
    """A batch of labels to get: for the test set, for a probe of new data, or for training."""

    role: Role
    questions: int
    batch_id: int | None = None  # If its questions are chosen already.


def next_step(state: State) -> Step:
    """Find the first step that has work. What is bought already is learned from before more is bought."""
    if state.new_data:
        return Step.TAKE_IN
    if state.split_is_stale:
        return Step.HOLD_OUT
    if state.reopened_test_batch:  # Until it is labelled, no score and no decision means much.
        return Step.WAIT
    if state.checkpoint_answers is None and TEST in state.curve.sets and not state.labels.open_batch:
        return Step.CHECK_MODEL
    if machine_labels_are_due(state):
        return Step.ASK_ASSISTANT
    if round_is_due(state):
        return Step.FINE_TUNE
    if sets_to_evaluate(state):
        return Step.EVALUATE
    if parts_to_train(state):
        return Step.TRAIN_PARTS
    if champion_is_stale(state.curve):
        return Step.PROMOTE
    if probe_to_judge(state):
        return Step.JUDGE_PROBE
    if audition_is_due(state):
        return Step.AUDITION
    if state.labels.open_batch:
        waits = state.config.labels.asks_people and not state.batch_is_done
        return Step.WAIT if waits else Step.REQUEST_LABELS
    if next_purchase(state):
        return Step.SAMPLE
    if refit_is_due(state):
        return Step.REFIT
    return Step.DISTIL if student_is_due(state) else Step.STOP


def is_idle(state: State) -> bool:
    return next_step(state) in (Step.WAIT, Step.STOP)


def round_is_due(state: State) -> bool:
    """Is there a round to train: one that was cut off, round 0, or one on labels that no round has had?"""
    latest, labels = state.curve.latest, state.labels
    if state.reopened_test_batch:
        return False
    if latest and TEST not in state.curve.scores.get(latest.id, {}):
        return latest.training is None
    if TEST not in state.curve.sets or _test_questions_to_ask(state):
        return False
    if labels.open_batch and not state.curve.has_lost_latest:
        return False
    if latest is None:
        return bool(state.checkpoint_answers or labels.training)
    if not labels.training:
        return False
    if state.assistant and (offered := machine_labels(state)):
        is_another = latest.spec.assistant != state.assistant.settings.identity
        if is_another or not set(offered) <= set(latest.machine_labels):
            return True
    return latest.basis != rounds.basis(labels.training_ids)


def machine_labels(state: State) -> list[QuestionRef]:
    """List the assistant's answers that a new round is offered: while it is better, or while they help."""
    assistant, champion = state.assistant, state.curve.champion
    if assistant is None:
        return []
    have_helped = (
        champion
        and champion.spec.assistant == assistant.settings.identity
        and champion.learned_machine_labels
    )
    return assistant.machine_labels if assistant.is_better or have_helped else []


def audition_is_due(state: State) -> bool:
    """Is the assistant to be compared with a champion, or on test labels, that it has not been?"""
    assistant = state.assistant
    if assistant is None or TEST not in state.curve.sets or _test_questions_to_ask(state):
        return False
    last = assistant.audition
    if last is None or last.key != assistant.audition_key(state.curve):
        return True
    return not last.finished and not state.facts.assistant_fault


def machine_labels_are_due(state: State) -> bool:
    """Is the assistant to answer questions of the pool, before a round that could learn from them?"""
    assistant, labels = state.assistant, state.labels
    if assistant is None or state.facts.assistant_fault or state.facts.assistant_rest == assistant.rest_key:
        return False
    if TEST not in state.curve.sets or labels.open_batch or not labels.training or audition_is_due(state):
        return False
    return assistant.is_better and assistant.questions_left > 0


def sets_to_evaluate(state: State) -> list[str]:
    """Name the sets that the latest model has to answer. A set that came later waits for an open batch."""
    latest = state.curve.latest
    if latest is None or latest.training is None:
        return []
    answered = state.curve.scores.get(latest.id, {})
    if TEST in answered and (state.labels.open_batch or _test_questions_to_ask(state)):
        return []
    return [name for name in state.curve.sets if name not in answered]


def parts_to_train(state: State) -> list[int]:
    """List the sizes of the latest round's parts that have no score yet."""
    curve = state.curve
    if not curve.points or curve.points[-1].round != curve.latest:
        return []
    latest = curve.points[-1].round
    done = {part.labels for part in curve.parts if part.round.of_round == latest.id}
    return [size for size in latest.spec.parts if size not in done]


def refit_is_due(state: State) -> bool:
    """Would a campaign that stops now have bought test labels that its champion can still learn from?"""
    curve = state.curve
    if not curve.serves_refits or curve.is_chosen_by_hand or curve.champion_point is None:
        return False
    if not curve.champion_point.labels or all(one.is_from_files for one in curve.sets.values()):
        return False
    return curve.refit is None or curve.refit.fingerprints != refit_fingerprints(state)


def refit_fingerprints(state: State) -> dict[str, str]:
    """Digest all that decides which labels a refit learns from."""
    versions = {name: one.version for name, one in state.curve.sets.items()}
    training = rounds.basis([label.id for gold in refit_training_labels(state) for label in gold])
    return versions | {"holdout.by": state.config.holdout.key, "training.labels": training}


def refit_training_labels(state: State) -> list[tuple[Label, ...]]:
    """Collect the labels, as they stand now, of the questions that the champion was trained on."""
    learned = set(state.curve.champion.label_ids) if state.curve.champion else set()
    questions = {label.question_id for label in state.labels.history if label.id in learned}
    return [gold for question_id, gold in state.labels.training.items() if question_id in questions]


def champion_is_stale(curve: CurveState) -> bool:
    """Has any score, or the way of promoting, changed since the champion was chosen?"""
    chosen_on = curve.promotion and (curve.promotion.scores, curve.promotion.manual)
    return bool(curve.candidates) and chosen_on != (curve.scores_key, curve.is_manual)


def probe_to_judge(state: State) -> Batch[ProbeDetails] | None:
    """Find a labelled sample of new questions that the champion has not been judged on."""
    if state.labels.open_batch or state.curve.probed_point is None:
        return None
    return next((batch for batch in state.labels.probes if batch.details.worse is None), None)


def next_purchase(state: State) -> Purchase | None:
    """Choose the labels to get: the open batch, or else a new one. None: the campaign stops."""
    if batch := state.labels.open_batch:
        return Purchase(batch.role, batch.size, batch.batch_id)
    if not state.config.labels.asks_people and state.labels.for_oracle and not state.budget.is_spent:
        left_over = state.labels.for_oracle[0]  # People left it, or the budget ran out.
        return Purchase("train", 0, left_over.batch_id)
    if questions := _test_questions_to_ask(state):
        return Purchase("test", questions)
    if TEST not in state.curve.sets:
        return None
    decision = decide(state)
    if decision.rule is None:
        return Purchase("train", decision.batch)
    if decision.rule in REOPENING and (
        questions := probe_to_ask(state.config.stop, state.pool, state.budget)
    ):
        return Purchase("probe", questions)
    return None


def _test_questions_to_ask(state: State) -> int:
    if state.labels.open_batch:
        return 0
    test_set = state.curve.sets.get(TEST)
    return holdout_to_ask(state.config.holdout, test_set, state.labels, state.pool, state.budget)
