"""Whether a campaign is ready, waiting or stopped, why, and what its user should do next."""

from dataclasses import dataclass
from typing import Literal

from spanloop.campaign.curve import CurveState
from spanloop.campaign.decision import decide, what_went_wrong
from spanloop.campaign.headline import abstention_warning, is_blocked, latest_note
from spanloop.campaign.labels import LabelState, is_overdue
from spanloop.campaign.next_step import Step, next_purchase, next_step
from spanloop.campaign.state import State
from spanloop.campaign.trouble import suspect_annotators
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, duration
from spanloop.ledger.batches import BatchProgress

Activity = Literal["ready", "waiting_for_labels", "stopped"]

UNPRICED = (
    "The labels are not priced, so the cost is that of computing alone. "
    "Set labels.cost_per_label or labels.cost_per_hour."
)
_WHY_READY = {
    Step.TAKE_IN: "The data files are new or have changed.",
    Step.HOLD_OUT: "A test set has changed, and the pool is to be checked against it.",
    Step.CHECK_MODEL: "The model has not been run yet.",
    Step.REQUEST_LABELS: "The batch is ready.",
    Step.FINE_TUNE: "A round is to be trained.",
    Step.EVALUATE: "A model is to be evaluated.",
    Step.TRAIN_PARTS: "Models are to be trained on parts of the first batch, for a forecast.",
    Step.REFIT: "The champion is to be trained once more, with the test labels too.",
    Step.DISTIL: "A student is to be trained on the champion's answers.",
    Step.AUDITION: "The assistant is to be compared with the champion.",
    Step.ASK_ASSISTANT: "The assistant is to answer questions of the pool.",
    Step.PROMOTE: "Scores have changed, and the champion is to be chosen again.",
    Step.JUDGE_PROBE: "A sample of new questions is to be scored.",
}
_WHY_SAMPLE = {
    "test": "Test questions are to be labelled.",
    "probe": "New questions have arrived, and a sample of them is to be checked.",
}
_TO_GO_ON = {
    "max_labels": "raise stop.max_labels",
    "max_cost": "raise stop.max_cost",
    "target_f1": "raise stop.target_f1",
    "min_gain": "lower stop.min_gain",
    "saturation": "set stop.saturation to off",
    "falling": "correct or `spanloop retract` the labels at fault, or set stop.falling to off",
    "flat": "check the labels and the settings under `model`, or set stop.flat to off",
    "pool": "add questions to the pool",
}


@dataclass(frozen=True)
class Situation:
    state: Activity
    reason: str
    next: str


def situation(state: State) -> Situation:
    step = next_step(state)
    if step is Step.WAIT and (batch := state.reopened_test_batch or state.labels.open_batch):
        return _waiting(state, batch)
    if step is Step.STOP:
        return _stopped(state)
    if step is Step.SAMPLE and (purchase := next_purchase(state)):
        if purchase.batch_id:
            reason = "The oracle is to answer the questions that are still open."
        else:
            reason = decide(state).sentence if purchase.role == "train" else _WHY_SAMPLE[purchase.role]
    else:
        reason = _WHY_READY[step]
    return Situation("ready", reason, "Go on with `spanloop run`.")


def verdict_sentences(state: State) -> str:
    """Give the decision, or while people are at work, how far they have come and any trouble so far."""
    decision = decide(state)
    batch = state.reopened_test_batch or state.labels.open_batch
    if next_step(state) is not Step.WAIT or batch is None:
        return decision.sentence
    trouble = f" {what_went_wrong(state, decision.trouble)}" if decision.trouble else ""
    return _progress(batch) + trouble


def _progress(batch: BatchProgress) -> str:
    purpose = {"train": f"round {batch.round}", "test": "the test set", "probe": "a check of new questions"}
    done = f"{batch.done:,} of {counted(batch.size, 'question')}"
    return f"Waiting for labels: {done} for {purpose[batch.role]} are done."


def _stopped(state: State) -> Situation:
    decision = decide(state)
    how = _TO_GO_ON[decision.rule or "pool"]
    if decision.trouble and decision.trouble.kind == "falling" and decision.rule != "falling":
        how = f"first correct or `spanloop retract` the labels at fault, and only then {how}"
    if decision.rule == "pool" and state.pool.arrived:
        how = "set stop.probe to 0, which takes the new questions unchecked"
    advice = f"To go on, {how}."
    if state.curve.champion:
        advice = f"Use the model with `spanloop predict`, or see the charts with `spanloop ui`. {advice}"
    return Situation("stopped", decision.sentence, advice)


def _waiting(state: State, batch: BatchProgress) -> Situation:
    settings = state.config.labels
    reason = _progress(batch)
    waiting = (ask for ask in state.labels.asks if ask.batch_id == batch.batch_id and ask.needs)
    if half_done := sum(ask.question_id in state.labels.current for ask in waiting):
        reason += f" Another person must answer {counted(half_done, 'question')}."
    if batch.closed_at:
        reason += f" Labels were withdrawn, and it goes on once {settings.min_done:.0%} are done again."
    elif is_overdue(batch, settings, state.now):
        reason += f" The deadline has passed, but less than {settings.min_done:.0%} is done."
    elif settings.deadline:
        left = duration(batch.opened_at + settings.deadline.total_seconds() - state.now)
        reason += f" In {left}, {settings.min_done:.0%} will do."
    if settings.source == "label-studio":
        if state.facts.label_studio_fault:
            reason += f" {state.facts.label_studio_fault}"
        return Situation(
            "waiting_for_labels", reason, "Label them in Label Studio, then `spanloop run` again."
        )
    how = "Label them with `spanloop annotate`, or `spanloop export batch.xlsx --pending` and `import`"
    return Situation("waiting_for_labels", reason, f"{how}. Then `spanloop run` again.")


def warnings(state: State) -> list[str]:
    """List what the user should know, though it stops nothing."""
    curve, mirrored = state.curve, state.facts.tracking
    sentences = [surplus_warning(state.labels)] if state.labels.surplus else []
    if curve.promotion and curve.has_retired_champion:
        cause = "now test data" if curve.promotion.round_id in curve.learned_test_data else "erased"
        sentences.append(f"The last champion was trained on questions that are {cause}, and is retired.")
    if (found := decide(state).trouble) and found.kind == "falling":
        sentences.append(
            f"The labels that made the model worse came from {suspect_annotators(found, state.labels)}."
        )
    if is_blocked(curve) and (sentence := latest_note(curve)):
        sentences.append(sentence)
    if sentence := abstention_warning(curve):
        sentences.append(sentence)
    if state.budget.spent.items is not None and not state.spending.prices_labels:
        sentences.append(UNPRICED)
    if sentence := proposal(curve):
        sentences.append(sentence)
    if state.budget.is_spent and curve.rounds and TEST not in curve.sets:
        sentences.append("The test set has no labels left. Raise the budget to have it labelled again.")
    if curve.students and curve.student is None:
        sentences.append(
            "The student is retired, or lacks a score on this test set. `spanloop distil` trains another."
        )
    if state.assistant and state.facts.assistant_fault:
        sentences.append(state.facts.assistant_fault)
    if mirrored and mirrored.model:
        sentences.append(
            f"Another campaign has the MLflow model {state.config.name}, so this one's is {mirrored.model}."
        )
    return sentences


def proposal(curve: CurveState) -> str | None:
    """Say which round the scores call for, while the user chooses the champion."""
    proposed = curve.proposed_point and curve.proposed_point.round.number
    if curve.promotion and curve.promotion.pinned and curve.champion and not curve.is_manual:
        instead = "" if proposed is None else f" `spanloop promote --auto` would serve round {proposed}."
        return f"Round {curve.champion.number} is pinned as the champion.{instead}"
    return None if proposed is None else f"Round {proposed} waits for `spanloop promote --round {proposed}`."


def surplus_warning(labels: LabelState) -> str:
    return (
        f"{counted(len(labels.surplus), 'answer')} came when the budget was spent. Such answers are kept "
        "apart, unused and uncharged. If you raise the budget, the next run takes those still needed."
    )
