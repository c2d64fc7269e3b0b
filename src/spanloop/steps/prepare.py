"""Get ready for rounds: take in what has changed, and make sure that a round could be run."""

from spanloop.augment import needs_wordnet, require_wordnet
from spanloop.campaign import OpenCampaign
from spanloop.campaign.next_step import is_idle
from spanloop.core.reporting import progress_bar, say
from spanloop.ledger import facts, prices
from spanloop.ledger.facts import Facts
from spanloop.sampling import load_strategy
from spanloop.steps.intake import take_in_files
from spanloop.steps.models import starting_model


def take_in(campaign: OpenCampaign) -> None:
    """Bring the ledger up to date with the data files and the prices. It needs no model."""
    if campaign.has_new_data():
        take_in_files(campaign)
    with campaign.ledger.write() as db:
        prices.record(db, campaign.config.labels.price)
        facts.update(db, Facts(fault=None))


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
        reader = starting_model(campaign, state.curve.latest).reader
    reader.check_max_length(config.model.max_length)
    with campaign.ledger.write() as db:
        checked = state.facts.checkpoints | {config.model.name: reader.answers_questions}
        facts.update(db, Facts(checkpoints=checked))
    say(f"Model: {config.model.name} on {describe(device)}.")
