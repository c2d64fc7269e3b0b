"""What was spent, what it bought and what to do, for a reader who knows neither spanloop's keys nor F1."""

from dataclasses import dataclass

from spanloop.campaign.decision import decide, what_went_wrong
from spanloop.campaign.headline import headline, is_blocked
from spanloop.campaign.next_step import Step, next_step
from spanloop.campaign.state import State
from spanloop.core.example import TEST
from spanloop.core.phrases import counted, money

_NOTHING_TO_BUY = {
    "target_f1": "Stop here. The model has reached the score that was asked for.",
    "pool": "There is nothing left to buy, until new questions arrive.",
    "saturation": "Stop here. Labelling all the remaining questions would add next to nothing.",
    "min_gain": "Stop here. Further labels should add less than you have said is worth paying for.",
}


@dataclass(frozen=True)
class Briefing:
    spent: str
    bought: str
    to_do: str


def briefing(state: State) -> Briefing:
    return Briefing(_spent(state), _bought(state), _to_do(state))


def _spent(state: State) -> str:
    spent = state.spending.so_far
    labels, amount = counted(spent.labels, "label"), money(spent.total, state.config.labels.currency)
    if state.spending.prices_labels:
        return f"{amount}, for {labels}."
    what = "Computing and the assistant have" if spent.assistant else "Computing has"
    computing = "" if spent.total is None else f" {what} cost {amount}."
    return f"{labels}, which {'is' if spent.labels == 1 else 'are'} not priced.{computing}"


def _bought(state: State) -> str:
    champion, gained = state.curve.champion_point, headline(state.curve)
    if champion is None or gained is None:
        if state.curve.champion:
            return "A model is in use, but it has no score on the current test questions yet."
        waits = state.curve.proposed_point
        return "No model is in use yet." + (
            f" One that scores {waits.f1:.1f} waits for approval." if waits else ""
        )
    score = (
        f"The model in use scores {champion.f1:.1f} out of 100, by how well its answers match the right ones."
    )
    first = state.curve.first_point
    if champion is first:
        return f"{score} It is the first model, and no later one has replaced it."
    change = (
        f"That is {abs(gained.gain):.1f} points {'more' if gained.gain >= 0 else 'less'} than the first model"
    )
    if abs(gained.gain) < 0.05:
        return f"{score} That is no more than the first model."
    is_noise = gained.gain_low <= 0 <= gained.gain_high
    return f"{score} {change}{', which could be chance' if is_noise else ''}."


def _to_do(state: State) -> str:
    decision, step = decide(state), next_step(state)
    sentences = []
    if step is Step.WAIT and (batch := state.reopened_test_batch or state.labels.open_batch):
        sentences.append(
            f"A batch is open: {batch.done:,} of {counted(batch.size, 'question')} are labelled."
        )
    if decision.trouble:
        return " ".join([*sentences, "Buy no more labels for now.", what_went_wrong(state, decision.trouble)])
    if sentences:
        return f"{sentences[0]} The next model is trained when it is finished."
    if step not in (Step.SAMPLE, Step.STOP, Step.REFIT) or not state.curve.points:
        return "Let the campaign run on. It has work to do before it can say whether more labels would pay."
    if is_blocked(state.curve):
        return "Decide whether to use the last model. It scores higher, but is worse on some questions."
    if decision.rule in _NOTHING_TO_BUY:
        return _NOTHING_TO_BUY[decision.rule]
    more = decision.batch or min(state.pool.batch_size, state.pool.remaining)
    gain = decision.verdicts[TEST].gain(more) if TEST in decision.verdicts else None
    offer = state.budget.offer(more)
    if gain is None:
        outlook = f"It is too early to tell what {offer} would add."
    else:
        outlook = f"{offer} should add {gain.value:z.1f} points ({gain.low:z.1f} to {gain.high:z.1f})."
    return f"{'The budget is used up.' if decision.rule else 'Go on.'} {outlook}"
