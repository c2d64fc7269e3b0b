from pathlib import Path

from spanloop import checkpoints
from spanloop.campaign import Campaign
from spanloop.data import write_examples
from spanloop.tasks.step import step


@step
def augment(campaign: Campaign, round_id: int) -> Path | None:
    """Write EDA variants of the round's training examples to a file, which `fine_tune` reads and removes."""
    from spanloop import models

    variants = models.variants(campaign, campaign.state().round(round_id))
    if not variants:
        return None
    file = checkpoints.root(campaign.config) / ".draft-variants" / "variants.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    write_examples(file, variants)
    return file
