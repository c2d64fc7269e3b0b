from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial

from spanloop import batching
from spanloop.campaign import Campaign, Step, next_step
from spanloop.ledger.rounds import Round
from spanloop.sampling import Predict
from spanloop.tasks.cluster import ray_cluster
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
        ready = cache(lambda: stack.enter_context(_predicting(campaign, latest, state.next_number)))
        # A strategy that asks no model loads none.
        return batching.open_training_batch(campaign, state, lambda questions: ready()(questions))


@contextmanager
def _predicting(campaign: Campaign, round_: Round, number: int) -> Iterator[Predict]:
    from spanloop import models
    from spanloop.tasks.score_shards import score_shards

    if settings := campaign.config.ray:
        checkpoint = models.checkpoint(campaign, round_)
        with ray_cluster(settings) as runner:
            yield partial(score_shards, runner, campaign.config, checkpoint)
    else:
        with models.load(campaign, round_) as reader:
            yield partial(models.answer, reader, description=f"Round {number}: choosing", exact=False)
