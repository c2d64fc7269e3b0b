"""Erase named questions from a campaign."""

from collections.abc import Sequence

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.evaluation_sets import file_set
from spanloop.core.errors import InputError
from spanloop.ledger import facts, forgetting, given_sets, labels, rounds
from spanloop.ledger.facts import Facts


def forget(campaign: OpenCampaign, names: Sequence[str]) -> int:
    """Erase the questions with these ids, and the models that learned them. Returns the number of those."""
    with campaign.ledger.write() as db:
        found = {name: forgetting.keys_of(db, name) for name in names}
        already = forgetting.Forgotten(db)
        if unknown := [name for name, keys in found.items() if not keys and not already.has_name(name)]:
            raise InputError(f"No question has the id {unknown[0]!r}. Nothing was erased.")
        named = [(name, key) for name, keys in found.items() for key in keys]
        erased = forgetting.erase(db, named) if named else []
        noted = facts.read(db).sets
        sets = {name: given_sets.examples(db, name) for name in noted}
        if emptied := [name for name, examples in sets.items() if not examples]:
            raise InputError(
                f"That would leave the set {emptied[0]} empty. Take it out of the campaign file first."
            )
        # A set keeps its identity, so that its curve is scored anew and need not start again.
        facts.update(db, Facts(sets={name: file_set(sets[name], noted[name].identity) for name in sets}))
        # MLflow's models are to be looked at again, and an error's text may quote the questions.
        facts.update(db, Facts(tracking=None, fault=None))
        lost = {label.id for question_id in erased for label in labels.history(db, question_id)}
        all_rounds = rounds.all_rounds(db)
        clean = [round_ for round_ in all_rounds if lost.isdisjoint(rounds.label_ids(db, round_.id))]
    # A model can give back what it was trained on. Where one of these is needed, it is trained anew without.
    checkpoints.keep_only(campaign.config, clean)
    forgetting.scrub(campaign.ledger)
    return len(all_rounds) - len(clean)
