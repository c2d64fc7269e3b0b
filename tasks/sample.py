from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache

from spanloop import batching, models
from spanloop.campaign import Campaign, Step, next_step
from spanloop.example import Question
from spanloop.reader.model import Reader
from spanloop.reader.prediction import Prediction
from spanloop.tasks.step import step


@step
def sample_batch(campaign: Campaign) -> int | None:
    """Open the next batch, and return its id. None: there is nothing to ask."""
    state = campaign.state()
    match next_step(state):
        case Step.SAMPLE_TEST:
            return batching.open_test_batch(campaign, state)
        case Step.SAMPLE_PROBE:
            return batching.open_probe(campaign, state)
        case Step.SAMPLE_BATCH:
            latest = state.latest
        case _:
            return state.open_batch.id if state.open_batch else None
    if latest is None:
        return batching.open_training_batch(campaign, state, None)

    with ExitStack() as stack:

        @cache  # A strategy that asks no model loads none.
        def reader() -> Reader:
            return stack.enter_context(models.load(campaign, latest))

        def predict(questions: Sequence[Question]) -> list[Prediction]:
            return models.answer(reader(), questions, f"Round {state.next_number}: choosing", exact=False)

        return batching.open_training_batch(campaign, state, predict)
