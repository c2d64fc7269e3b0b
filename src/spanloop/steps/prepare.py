"""Get ready for rounds: take in what has changed, and make sure that a round could be run."""

from collections import defaultdict

from spanloop.augment import needs_wordnet, require_wordnet
from spanloop.campaign import OpenCampaign
from spanloop.campaign.next_step import is_idle
from spanloop.config import current_defaults
from spanloop.core.reporting import progress_bar, say, warn
from spanloop.ledger import batches, facts, labels, prices
from spanloop.ledger.facts import Facts
from spanloop.sampling import load_strategy
from spanloop.steps.held_out import hold_test_data
from spanloop.steps.intake import take_in_files
from spanloop.steps.models import starting_model
from spanloop.steps.promote import save_rescored


def take_in(campaign: OpenCampaign) -> None:
    """Bring the ledger up to date with the data files and the prices. It needs no model."""
    if campaign.has_new_data():
        take_in_files(campaign)
    curve = campaign.state().curve
    with campaign.ledger.write() as db:
        save_rescored(db, curve)
        prices.record(db, campaign.config.labels.price)
        facts.update(db, Facts(fault=None, assistant_fault=None))
        facts.update(db, Facts(defaults=facts.read(db).defaults or current_defaults()))
    hold_test_data(campaign)
    _lower_overlap(campaign)


def _lower_overlap(campaign: OpenCampaign) -> None:
    """Ask for no more second opinions in each batch than `labels.overlap` now calls for."""
    with campaign.ledger.write() as db:
        by_batch = defaultdict(list)
        for ask in batches.all_asks(db):
            by_batch[ask.batch_id].append(ask)
        for asks in by_batch.values():
            doubled = [ask for ask in asks if ask.wanted > 1]
            too_many = max(len(doubled) - campaign.config.labels.second_opinions(len(asks)), 0)
            for ask in [ask for ask in doubled if ask.needs][:too_many]:
                labels.set_wanted(db, ask.question_id, 1)


def check_setup(campaign: OpenCampaign) -> None:
    """Load the starting model and check all else that a round needs, before any label is bought."""
    config, state = campaign.config, campaign.state()
    if is_idle(state) and state.checkpoint_answers is not None:
        return
    load_strategy(config.sampling.strategy)
    if config.augment.eda and needs_wordnet(config.augment.eda.operations):
        require_wordnet()
    with progress_bar(f"Loading {config.model.name}"):
        from spanloop.reader.device import choose_device, describe

        device = choose_device(config.model.device)
        start = starting_model(campaign, latest := state.curve.latest)
    reader = start.reader
    same_name = latest and config.checkpoint(latest.spec.checkpoint) == start.checkpoint
    if latest and same_name and latest.spec.revision not in (None, start.revision):
        warn(
            f"The files in {start.checkpoint} have changed since round {latest.number}, so the next "
            "score will show that change along with what the labels bought."
        )
    reader.check_max_length(config.model.max_length)
    with campaign.ledger.write() as db:
        checked = state.facts.checkpoints | {config.model.name: reader.answers_questions}
        facts.update(db, Facts(checkpoints=checked))
    say(f"Model: {config.model.name} on {describe(device)}.")
