"""Where a campaign stands and what to do next, for people and for programs."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from spanloop import checkpoints
from spanloop.campaign import Step, is_overdue, next_step, progress
from spanloop.config import TEST
from spanloop.labels.agreement import agreement
from spanloop.phrases import counted, duration
from spanloop.roi.decision import decide
from spanloop.roi.estimates import headline
from spanloop.roi.verdicts import Verdict
from spanloop.state import Point, State

_READY = {
    Step.TAKE_IN: "The data files are new or have changed.",
    Step.CHECK_MODEL: "The model has not been run yet.",
    Step.SAMPLE_TEST: "Test questions are to be labelled.",
    Step.SAMPLE_PROBE: "New questions have arrived, and a sample of them is to be checked.",
    Step.REQUEST_LABELS: "The batch is ready.",
    Step.FINE_TUNE: "A round is to be trained.",
    Step.EVALUATE: "A model is to be evaluated.",
    Step.PROMOTE: "Scores have changed, and the champion is to be chosen again.",
    Step.JUDGE_PROBE: "A sample of new questions is to be scored.",
}
_TO_GO_ON = {
    "max_labels": "raise stop.max_labels",
    "max_cost": "raise stop.max_cost",
    "target_f1": "raise stop.target_f1",
    "min_gain": "lower stop.min_gain",
    "saturation": "set stop.saturation to off",
    "pool": "add questions to the pool",
}


@dataclass(frozen=True)
class Standing:
    state: Literal["ready", "waiting_for_labels", "stopped"]
    reason: str
    next: str


def standing(state: State) -> Standing:
    step = next_step(state)
    if step is Step.WAIT:
        return _waiting(state)
    if step is Step.STOP:
        decision = decide(state)
        how = _TO_GO_ON[decision.rule or "pool"]
        if decision.rule == "pool" and state.arrived:
            how = "set stop.probe to 0, which takes the new questions unchecked"
        use = "Use the model with `spanloop predict`, or see the charts with `spanloop ui`. " * bool(
            state.champion
        )
        return Standing("stopped", decision.sentence, f"{use}To go on, {how}.")
    reason = decide(state).sentence if step is Step.SAMPLE_BATCH else _READY[step]
    return Standing("ready", reason, "Go on with `spanloop run`.")


def _waiting(state: State) -> Standing:
    batch, settings = state.open_batch, state.config.labels
    assert batch
    done, size = progress(state, batch)
    what = {"train": f"round {batch.round}", "test": "the test set", "probe": "a check of new questions"}
    reason = f"Waiting for labels: {done:,} of {counted(size, 'question')} for {what[batch.role]} are done."
    if is_overdue(state, batch):
        reason += f" The deadline has passed, but less than {settings.min_done:.0%} is done."
    elif settings.deadline:
        left = duration(batch.opened_at + settings.deadline.total_seconds() - state.now)
        reason += f" In {left}, {settings.min_done:.0%} will do."
    if settings.source == "label-studio":
        reason = f"{reason} {state.facts.get('label_studio_fault') or ''}".strip()
        return Standing(
            "waiting_for_labels", reason, "Label them in Label Studio, then `spanloop run` again."
        )
    how = "Label them with `spanloop annotate`, or `spanloop export batch.xlsx --pending` and `import`"
    return Standing("waiting_for_labels", reason, f"{how}. Then `spanloop run` again.")


def summary(state: State) -> dict[str, Any]:
    """What `status --json` prints. docs/commands.md describes it."""
    now, spent, decision = standing(state), state.spending.so_far, decide(state)
    gained, agreed, champion = headline(state), agreement(state.standing.values()), state.champion
    return {
        "name": state.config.name,
        **asdict(now),
        "stop_rule": decision.rule if now.state == "stopped" else None,
        "labels": state.labels,
        "labels_bought": spent.labels,
        "training_labels": len(state.training),
        "test_labels": state.sets[TEST].size if TEST in state.sets else 0,
        "pending": state.pending,
        "pool": state.free,
        "cost": spent.total,
        "cost_items": spent.items,
        "currency": state.config.labels.currency,
        "seconds_per_label": spent.pace if any(label.seconds for label in state.history) else None,
        "agreement": agreed and asdict(agreed),
        "champion": champion
        and {
            "round": champion.number,
            "path": str(checkpoints.folder(state.config, champion)),
            **(asdict(gained) if gained else {}),
        },
        "verdicts": {name: _verdict(own) for name, own in decision.verdicts.items()},
        "rounds": [_round(point) for point in state.points],
    }


def _verdict(verdict: Verdict) -> dict[str, Any]:
    gain = verdict.gain(100)
    return {
        "watched": verdict.watched,
        "saturation_probability": verdict.probability,
        "saturated_at": verdict.saturated_at,
        "gain_per_100": gain and asdict(gain),
    }


def _round(point: Point) -> dict[str, Any]:
    return {
        "round": point.round.number,
        "labels": point.labels,
        "f1": {name: score.f1 for name, score in point.scores.items()},
        "em": {name: score.em for name, score in point.scores.items()},
        "scores": {name: score.summary for name, score in point.scores.items()},
        "cost": point.cost.total,
        "seconds": point.round.seconds,
        "promotion": point.round.promotion,
    }
