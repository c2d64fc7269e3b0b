"""Erase named questions from a campaign."""

from collections.abc import Sequence

from spanloop import checkpoints
from spanloop.campaign import Campaign
from spanloop.errors import InputError
from spanloop.evaluation_sets import describe_file_set
from spanloop.ledger import facts, forgetting, given_sets, labels, rounds


def forget(campaign: Campaign, names: Sequence[str]) -> int:
    """Returns how many rounds had trained on them. Hold the campaign's lock."""
    with campaign.ledger.write() as db:
        found = {name: forgetting.keys_of(db, name) for name in names}
        already = forgetting.Forgotten(db)
        if unknown := [name for name, keys in found.items() if not keys and not already.has_name(name)]:
            raise InputError(f"No question has the id {unknown[0]!r}. Nothing was erased.")
        named = [(name, key) for name, keys in found.items() for key in keys]
        erased = forgetting.erase(db, named) if named else []
        sets = {name: given_sets.examples(db, name) for name in facts.get(db, "sets") or {}}
        if emptied := [name for name, examples in sets.items() if not examples]:
            raise InputError(
                f"That would leave the set {emptied[0]} empty. Take it out of the campaign file first."
            )
        # A set keeps its identity, so that its curve is scored anew and need not start again.
        noted = facts.get(db, "sets") or {}
        facts.put(db, "sets", {name: describe_file_set(sets[name], noted[name]["identity"]) for name in sets})
        facts.put(db, "tracking", None)  # So that MLflow's models are looked at again.
        facts.put(db, "fault", None)  # An error's text may quote them.
        lost = {label.id for question_id in erased for label in labels.history(db, question_id)}
        all_rounds = rounds.all_rounds(db)
        clean = [round_ for round_ in all_rounds if lost.isdisjoint(rounds.label_ids(db, round_.id))]
    # A model can give back what it was trained on. Where one of these is needed, it is trained anew without.
    checkpoints.keep_only(campaign.config, clean)
    forgetting.scrub(campaign.ledger)
    return len(all_rounds) - len(clean)
