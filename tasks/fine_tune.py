from pathlib import Path

from spanloop.campaign import Campaign
from spanloop.config import TEST
from spanloop.data import read_examples
from spanloop.ledger import rounds
from spanloop.tasks.step import step


@step
def open_round(campaign: Campaign) -> int:
    """Record a round's settings and label rows, so that it trains the same way however often it is begun."""
    state = campaign.state()
    latest = state.latest
    if latest and latest.training is None:
        return latest.id
    settings = state.settings | {"seed": campaign.config.seed}
    fingerprints = {"pool": state.facts["pool_fingerprint"]} | {n: s.version for n, s in state.sets.items()}
    with campaign.ledger.write() as db:
        if latest is None and state.checkpoint_answers:
            # With no training labels to go by, the test set says whether "no answer" is an option.
            settings["abstains"] = any(not example.gold_texts for example in state.sets[TEST].examples(db))
            number, size, label_ids, parent_id = 0, 0, [], None
        else:
            number, size, label_ids, parent_id = (
                state.next_number,
                len(state.training),
                state.training_ids,
                None,
            )
            warm = latest and latest.labels and campaign.config.model.retrain == "warm"
            # Only a restart unlearns a label that was withdrawn or corrected.
            if latest and warm and set(rounds.label_ids(db, latest.id)) <= set(label_ids):
                parent_id = latest.id
        return rounds.open_round(
            db,
            label_ids,
            curve=state.curve,
            number=number,
            labels=size,
            parent_id=parent_id,
            settings=settings,
            fingerprints=fingerprints,
        )


@step
def fine_tune(campaign: Campaign, round_id: int, variants: Path | None = None) -> None:
    from spanloop import models

    augmented = read_examples(variants) if variants else []
    if variants:
        variants.unlink()
    round_ = campaign.state().round(round_id)
    if round_.training is None:
        models.build(campaign, round_, augmented)
