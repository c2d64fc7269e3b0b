"""Erase named questions from a campaign."""

from collections.abc import Sequence

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.evaluation_sets import file_set
from spanloop.core.errors import InputError
from spanloop.ledger import Transaction, facts, forgetting, given_sets, pool
from spanloop.ledger.facts import Facts
from spanloop.ledger.forgetting import Named


def forget(campaign: OpenCampaign, names: Sequence[str]) -> tuple[int, int]:
    """Erase the questions with these ids, and the models that learned them. Returns how many of each."""
    learned_before = campaign.state().curve.learned_erased
    with campaign.ledger.write() as db:
        chosen = list({one.key: one for name in names for one in _meant_by(db, name)}.values())
        if chosen:
            forgetting.erase(db, chosen)
        noted = facts.read(db).sets
        sets = {name: given_sets.examples(db, name) for name in noted}
        if emptied := [name for name, examples in sets.items() if not examples]:
            raise InputError(
                f"That would leave the set {emptied[0]} empty. Take it out of the campaign file first."
            )
        # A set keeps its identity, so that its curve is scored anew and need not start again.
        facts.update(db, Facts(sets={name: file_set(sets[name], noted[name].identity) for name in sets}))
        if chosen and facts.read(db).files:  # So that the next run counts anew what it leaves out.
            facts.update(db, Facts(files="unfinished"))
        # MLflow's models are to be looked at again, and an error's text may quote the questions.
        facts.update(db, Facts(tracking=None, fault=None))
    # A model can give back what it was trained on.
    curve = campaign.state().curve
    checkpoints.keep_only(campaign.config, [r for r in curve.rounds if r.id not in curve.learned_erased])
    forgetting.scrub(campaign.ledger)
    return len(chosen), len(curve.learned_erased - learned_before)


def _meant_by(db: Transaction, name: str) -> list[Named]:
    """Find the one question that an id means, or none if it is erased already."""
    found = forgetting.named(db, name)
    if len(found) > 1:
        choices = "".join(
            f"\n  {pool.spare_name(one.question.id, one.key)}  in {one.place}: "
            f"{one.question.question[:60]!r} on {one.question.context[:60]!r}"
            for one in found
        )
        raise InputError(
            f"{len(found)} questions have the id {name!r}, so nothing was erased. Name one of:{choices}"
        )
    if not found and not forgetting.Forgotten(db).has_name(name.rpartition("~")[0] or name):
        raise InputError(f"No question has the id {name!r}. Nothing was erased.")
    return found
