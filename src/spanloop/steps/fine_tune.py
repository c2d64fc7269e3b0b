"""Record a round, augment its labels and train its model."""

import time
from collections.abc import Sequence
from dataclasses import replace

from spanloop.campaign import OpenCampaign
from spanloop.campaign.batch_size import nested_parts
from spanloop.campaign.curve import file_questions
from spanloop.campaign.next_step import machine_labels, round_is_due
from spanloop.campaign.state import State
from spanloop.core.example import Example
from spanloop.learner.examples import eda_variants
from spanloop.learner.specs import round_spec, step_seed
from spanloop.ledger import rounds
from spanloop.steps.held_out import hold_test_data
from spanloop.steps.models import as_stored, starting_model, train_round, training_examples


class Variants:
    """A round's augmented examples, on their way between tasks. Prefect would go through a plain list."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples


def open_round(campaign: OpenCampaign) -> int | None:
    """Record the spec and the labels of the round that is due, and return its id. None: no round is due.

    A round that was cut off is resumed as it was recorded.
    """
    hold_test_data(campaign)  # A new test label can show another passage to be a copy.
    config, state = campaign.config, campaign.state()
    if not round_is_due(state):
        return None
    curve, latest = state.curve, state.curve.latest
    start = starting_model(campaign, latest)
    if latest and latest.training is None and latest.spec.revision == start.revision:
        return latest.id

    is_round_zero = start.reader.answers_questions and not any(curve.is_usable(p.round) for p in curve.points)
    label_ids = [] if is_round_zero else state.labels.training_ids
    labels = 0 if is_round_zero else len(state.labels.training)
    versions = {name: test_set.version for name, test_set in curve.sets.items()}
    offered = [] if is_round_zero else machine_labels(state)
    versions |= file_questions(curve.sets) if offered else {}
    assert curve.key
    with campaign.ledger.write() as db:
        parent_id = _warm_parent(state) if config.training.warm and not offered else None
        spec = round_spec(
            config.training,
            start,
            seed=step_seed(config.seed, "train", len(state.labels.training_batches)),
            labels=labels,
            warm=parent_id is not None,
        )
        # Its later rounds would give a curve of their own, but batches that grow leave few of them.
        if config.sampling.batch is None and not any(0 < point.labels < labels for point in curve.points):
            spec = replace(spec, parts=nested_parts(labels) if parent_id is None else ())
        if offered and config.assistant:
            spec = replace(spec, assistant=config.assistant.identity)
        return rounds.open_round(
            db,
            label_ids,
            curve=curve.key,
            number=0 if is_round_zero else curve.next_number,
            labels=labels,
            spec=replace(spec, checkpoint=config.model.name),  # As in the file, so that a campaign can move.
            settings=curve.settings | {"seed": config.seed},
            fingerprints={"pool": state.facts.pool_fingerprint} | versions,
            parent_id=parent_id,
            machine_labels=offered,
        )


def _warm_parent(state: State) -> int | None:
    """Find the round to go on from. Only a restart unlearns a label that was withdrawn or corrected."""
    last = state.curve.latest
    if last is None or last.training is None or not last.labels or last.learned_machine_labels:
        return None
    return last.id if set(last.label_ids) <= set(state.labels.training_ids) else None


def augment(campaign: OpenCampaign, round_id: int) -> Variants:
    """Make the EDA variants of a round's examples. They are never stored."""
    round_ = campaign.state().curve.round(round_id)
    return Variants(eda_variants(round_.spec, training_examples(campaign, round_)))


def fine_tune(campaign: OpenCampaign, round_id: int, variants: Variants | None = None) -> None:
    """Train a round's model unless that is done, and note how it went."""
    round_, began = campaign.state().curve.round(round_id), time.monotonic()
    if round_.training is None:
        fitted = train_round(campaign, round_, variants.examples if variants else None)
        with campaign.ledger.write() as db:
            rounds.save_training(db, round_id, fitted.log)
            rounds.save_choice_answers(db, round_id, as_stored(fitted.answers))
            rounds.add_seconds(db, round_id, time.monotonic() - began)
